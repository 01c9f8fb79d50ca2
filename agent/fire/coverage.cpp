#include "agent/fire/coverage.h"

#include <bit>
#include <limits>

#include "agent/fire/gossip.h"

namespace muster::fire {
namespace {

constexpr int kSide = Squares::kSide;

Cell offset_of_bit(int bit) { return {bit % kSide, bit / kSide}; }

}  // namespace

Squares::Squares(const Physics& physics)
    : physics_(physics), columns_((physics.city.width() + kSide - 1) / kSide) {
  const std::uint32_t count = columns_ * ((physics.city.height() + kSide - 1) / kSide);
  for (std::uint32_t id = 0; id < count; ++id) {
    squares_.push_back(survey(id));
  }
}

Squares::Square Squares::survey(std::uint32_t id) const {
  const City& city = physics_.city;
  Square square;
  int nearest = std::numeric_limits<int>::max();
  for (int bit = 0; bit < kSide * kSide; ++bit) {
    const Cell cell = corner(id) + offset_of_bit(bit);
    square.sites |= city.is_site(cell) ? 1U << bit : 0;
    if (city.is_street(cell) && manhattan(cell, centre(id)) < nearest) {
      nearest = manhattan(cell, centre(id));
      square.hub = cell;
    }
  }
  if (nearest < kSide) {
    square.overlooked =
        visible({id, square.sites}, Outlook(city, physics_.vision, square.hub), square.hub);
  }
  return square;
}

std::uint32_t Squares::visible(Patch patch, const Outlook& outlook, Cell from) const {
  const Cell origin = corner(patch.id);
  std::uint32_t shown = 0;
  for (std::uint32_t left = patch.cells; left != 0; left &= left - 1) {
    const int bit = std::countr_zero(left);
    const Cell cell = origin + offset_of_bit(bit);
    if (outlook.shows(cell, 1) ||
        (manhattan(cell, from) == 1 && physics_.city.stand(cell) == from)) {
      shown |= 1U << bit;
    }
  }
  return shown;
}

Cell Squares::lookout(Patch patch) const {
  const Square& square = squares_[patch.id];
  return (square.overlooked & patch.cells) != 0
             ? square.hub
             : *physics_.city.stand(corner(patch.id) +
                                    offset_of_bit(std::countr_zero(patch.cells)));
}

Patch Coverage::unseen(std::uint32_t id) const {
  const std::uint32_t sites = squares_.sites(id);
  const Patch* seen = sites == 0 ? nullptr : seen_.find(id);
  return {id, sites & ~(seen == nullptr ? 0 : seen->cells)};
}

std::vector<Patch> Coverage::unseen_near(Cell here, std::size_t count, int rings) const {
  std::vector<Patch> found;
  if (sites_seen_ == physics_.city.sites().size()) {
    return found;
  }
  const Cell own{here.x / kSide, here.y / kSide};
  rings = std::min(rings, std::max(squares_.columns(), squares_.rows()));
  for (int ring = 0; ring <= rings && found.size() < count; ++ring) {
    for (int y = std::max(own.y - ring, 0); y <= std::min(own.y + ring, squares_.rows() - 1); ++y) {
      const int stride = std::abs(y - own.y) == ring ? 1 : 2 * ring;
      for (int x = own.x - ring; x <= own.x + ring; x += stride) {
        const Patch patch =
            x >= 0 && x < squares_.columns() ? unseen(y * squares_.columns() + x) : Patch();
        if (patch.cells != 0) {
          found.push_back(patch);
        }
      }
    }
  }
  return found;
}

void Coverage::add(Patch patch) {
  if (const std::uint32_t fresh = patch.cells & unseen(patch.id).cells; fresh != 0) {
    seen_[patch.id].cells |= fresh;
    sites_seen_ += std::popcount(fresh);
  }
}

void Coverage::look(Cell from) {
  const Outlook outlook(physics_.city, physics_.vision, from);
  const int reach = std::max(physics_.vision.reach(), 1);
  const Cell last{std::min((from.x + reach) / kSide, squares_.columns() - 1),
                  std::min((from.y + reach) / kSide, squares_.rows() - 1)};
  for (int y = std::max(from.y - reach, 0) / kSide; y <= last.y; ++y) {
    for (int x = std::max(from.x - reach, 0) / kSide; x <= last.x; ++x) {
      if (const Patch patch = unseen(y * squares_.columns() + x); patch.cells != 0) {
        add({patch.id, squares_.visible(patch, outlook, from)});
      }
    }
  }
}

void Coverage::hear(std::string_view patches) {
  const auto extend = [&](Patch& seen, Patch heard) {
    if (const std::uint32_t fresh = heard.cells & ~seen.cells; fresh != 0) {
      seen.cells |= fresh & squares_.sites(seen.id);
      sites_seen_ += std::popcount(fresh & squares_.sites(seen.id));
    }
  };
  seen_.merge(patches, extend, [&](Patch heard) {
    const bool possible = heard.id < squares_.size() && heard.cells != 0 &&
                          (heard.cells & ~squares_.sites(heard.id)) == 0;
    sites_seen_ += possible ? std::popcount(heard.cells) : 0;
    return possible;
  });
}

void Coverage::tell(std::string& message, std::size_t quota, Cell here, std::uint32_t tick) const {
  put_some(message, seen_.items(), quota, tick,
           [&](Patch patch) { return manhattan(here, squares_.centre(patch.id)); });
}

}  // namespace muster::fire
