#include "agent/fire/team/search_map.h"

#include <algorithm>
#include <bit>

namespace muster::fire {
namespace {

/// Glimpses of a square that lie further apart than this do not add up to a new search of it.
constexpr int kLongestPause = 12;
// For each step and unit of `fire.spread.chance`: how much fires multiply while nobody finds them,
// and the share of them that creeps into searched squares.
constexpr float kUnseenGrowth = 1.5F;
constexpr float kCreep = 0.05F;
/// The share of the fires near a known one that nobody else finds first.
constexpr float kUnnoticed = 1;

bool has(std::uint32_t bits, int number) { return (bits >> number & 1) != 0; }

}  // namespace

const SearchMap::Square SearchMap::kBlank;
const SearchMap::District SearchMap::kUnknown;

SearchMap::Square& SearchMap::District::edit(int number) {
  if (!squares) {
    squares = std::make_unique<std::array<Square, Survey::kSquares>>();
  }
  return (*squares)[number];
}

void SearchMap::District::describe(Survey& survey) const {
  for (int number = 0; number < Survey::kSquares; ++number) {
    survey.ticks[number] = (*this)[number].searched_at;
  }
}

inline bool SearchMap::is_due(const District& district, int number) const {
  return !has(district.searched, number) ||
         (is_dynamic_ && district[number].searched_at + revisit_ <= tick_);
}

std::uint32_t SearchMap::pending(const District& district, Cell square) const {
  const int number = Squares::place_in_district(square);
  return (is_due(district, number) ? squares_.sites(square) & ~district[number].seen : 0) |
         (is_dynamic_ ? district[number].exposed_sites : 0);
}

int SearchMap::pending_among(std::span<const Patch> patches) const {
  int sites = 0;
  for (const Patch patch : patches) {
    sites += std::popcount(patch.sites & pending(patch.square));
  }
  return sites;
}

float SearchMap::fires_in(const District& district, Cell square, float density) const {
  const int number = Squares::place_in_district(square);
  const float sites =
      static_cast<float>(std::popcount(pending(district, square))) + sites_per_trip_;
  if (!is_dynamic_) {
    return density * sites;
  }
  const Square& known = district[number];
  const auto growth = static_cast<float>(spread_.chance * (tick_ - known.searched_at));
  const int igniting =
      std::min(tick_, static_cast<int>(spread_.ignition_until)) - known.searched_at;
  const auto ignited = static_cast<float>(spread_.ignition_rate * std::max(igniting, 0) /
                                          static_cast<double>(squares_.city().sites().size()));
  const float chance = ignited + density * (has(district.searched, number) ? kCreep * growth : 1);
  const float grown = chance * (1 + kUnseenGrowth * std::min(growth, 2.0F));
  return (is_due(district, number) ? grown * sites : 0) + known.exposure;
}

void SearchMap::add_leads(Cell place, float density, std::vector<Lead>& leads) const {
  const District& known = district(place);
  for (std::uint32_t left = squares_.built_up(place) & ~(is_dynamic_ ? 0 : known.searched);
       left != 0; left &= left - 1) {
    const Cell square = Squares::square_at(place, std::countr_zero(left));
    if (!is_dynamic_ || pending(known, square) != 0) {
      leads.push_back({square, fires_in(known, square, density)});
    }
  }
}

void SearchMap::leads_near(Cell here, std::size_t count, int rings, float density,
                           std::vector<Lead>& leads) const {
  // The first ring is the four districts around the nearest corner between districts.
  constexpr int kCells = Survey::kSide * Squares::kSide;
  const Cell corner{(here.x + kCells / 2) / kCells, (here.y + kCells / 2) / kCells};
  const Cell size = squares_.districts();
  rings = std::min(rings, std::max({corner.x, corner.y, size.x - corner.x, size.y - corner.y}));
  for (int ring = 1; ring <= rings && leads.size() < count; ++ring) {
    const Cell low = corner - Cell{ring, ring};
    const Cell high = corner + Cell{ring - 1, ring - 1};
    for (int y = std::max(low.y, 0); y <= std::min(high.y, size.y - 1); ++y) {
      const int stride = y == low.y || y == high.y ? 1 : high.x - low.x;
      for (int x = low.x; x <= std::min(high.x, size.x - 1); x += stride) {
        if (x >= 0) {
          add_leads({x, y}, density, leads);
        }
      }
    }
  }
}

void SearchMap::partly_seen(std::vector<Patch>& patches) const {
  for (const Target square : partly_seen_) {
    if (square) {
      const Cell place = square.place();
      patches.push_back({place, district_of(place)[Squares::place_in_district(place)].seen});
    }
  }
}

void SearchMap::finish(District& district, int number, int tick) {
  if (!has(district.searched, number)) {
    const Cell square = Squares::square_at(district.place(), number);
    sites_seen_ += std::popcount(squares_.sites(square) & ~district[number].seen);
    district.searched |= 1U << number;
    district.changed_at = tick_;
    std::ranges::replace(partly_seen_, Target::square(square), Target());
    if (!is_dynamic_ && district.searched == squares_.built_up(district.place())) {
      district.squares.reset();
    }
  }
  if (is_dynamic_) {
    Square& square = district.edit(number);
    square.searched_at = tick;
    square.seen = 0;
    if (square.exposed_at <= tick + 1) {
      square.exposed_sites = 0;
      square.exposure = 0;
    }
  }
}

void SearchMap::cover(District& district, Patch patch, int tick) {
  const int number = Squares::place_in_district(patch.square);
  const bool is_first = !has(district.searched, number);
  Square& square = district.edit(number);
  if (!is_first && square.seen_at + kLongestPause < tick_) {
    square.seen = 0;
  }
  if ((patch.sites & ~square.seen) == 0) {
    return;
  }
  sites_seen_ += is_first ? std::popcount(patch.sites & ~square.seen) : 0;
  square.seen |= patch.sites;
  square.seen_at = tick_;
  const Target name = Target::square(patch.square);
  if (square.seen == squares_.sites(patch.square)) {
    finish(district, number, tick);
  } else if (is_first && std::ranges::find(partly_seen_, name) == partly_seen_.end()) {
    partly_seen_[next_partly_seen_++ % partly_seen_.size()] = name;
  }
}

void SearchMap::see(std::span<const Patch> patches) {
  for (const Patch patch : patches) {
    District& district = edit(Squares::district_of(patch.square));
    const int number = Squares::place_in_district(patch.square);
    if (is_dynamic_ && district[number].exposed_sites != 0) {
      Square& square = district.edit(number);
      const auto before = static_cast<float>(std::popcount(square.exposed_sites));
      square.exposed_sites &= ~patch.sites;
      square.exposure *= static_cast<float>(std::popcount(square.exposed_sites)) / before;
    }
    if (is_dynamic_ || !has(district.searched, number)) {
      cover(district, patch, tick_);
    }
  }
}

void SearchMap::expose(Cell fire, float strength, int from, int until) {
  for (const Spread::Neighbour& neighbour : spread_.neighbours) {
    const Cell cell = fire + neighbour.offset;
    const Cell place = Squares::square_of(cell);
    if (!squares_.city().contains(cell) || !has(squares_.sites(place), Squares::bit_of(cell))) {
      continue;
    }
    Square& square = edit(Squares::district_of(place)).edit(Squares::place_in_district(place));
    if (const int steps = until - std::max(from, square.searched_at); steps > 0) {
      square.exposed_sites |= 1U << Squares::bit_of(cell);
      square.exposure +=
          kUnnoticed * strength * static_cast<float>(spread_.chance * neighbour.exposure * steps);
      square.exposed_at = std::max(square.exposed_at, until);
    }
  }
}

void SearchMap::hear(const Survey& survey) {
  if (survey.district.x >= squares_.districts().x || survey.district.y >= squares_.districts().y) {
    return;
  }
  District& district = edit(survey.district);
  std::uint32_t left = survey.searched & squares_.built_up(survey.district);
  for (left &= ~(is_dynamic_ ? 0 : district.searched); left != 0; left &= left - 1) {
    const int number = std::countr_zero(left);
    if (!has(district.searched, number) || survey.ticks[number] > district[number].searched_at) {
      finish(district, number, survey.ticks[number]);
    }
  }
}

void SearchMap::hear(Patch patch) {
  if (!squares_.contains(patch.square)) {
    return;
  }
  District& district = edit(Squares::district_of(patch.square));
  if (!has(district.searched, Squares::place_in_district(patch.square))) {
    patch.sites &= squares_.sites(patch.square);
    cover(district, patch, std::max(tick_ - 2, 0));
  }
}

}  // namespace muster::fire
