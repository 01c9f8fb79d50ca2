#include "agent/fire/team/squares.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace muster::fire {
namespace {

/// Fires further off still show, but the sites there do not count as searched.
constexpr int kFurthestSearch = 40;
constexpr int kBlurPasses = 30;

}  // namespace

Squares::Squares(const City& city)
    : city_(city),
      size_(extent(city)),
      districts_(district_of(size_ - Cell{1, 1}) + Cell{1, 1}),
      sites_(static_cast<std::size_t>(size_.x) * size_.y),
      built_up_(static_cast<std::size_t>(districts_.x) * districts_.y) {
  for (const std::uint32_t site : city.sites()) {
    const Cell square = square_of(city.cell(site));
    const Cell district = district_of(square);
    sites_[number(square)] |= 1U << bit_of(city.cell(site));
    built_up_[district.y * districts_.x + district.x] |= 1U << place_in_district(square);
  }
  workloads_ = smoothed(city.sites());
  const std::vector<float> streets = smoothed(city.streets());
  for (std::size_t square = 0; square < workloads_.size(); ++square) {
    const float ratio = streets[square] > 0 ? workloads_[square] / streets[square] : 1;
    workloads_[square] = std::sqrt(std::clamp(ratio, 0.1F, 10.0F));
  }
}

/// Each square's share of the cells, blurred over about four squares each way.
std::vector<float> Squares::smoothed(const std::vector<std::uint32_t>& cells) const {
  std::vector<float> shares(sites_.size());
  for (const std::uint32_t cell : cells) {
    shares[number(square_of(city_.cell(cell)))] += 1 / static_cast<float>(cells.size());
  }
  std::vector<float> next(shares.size());
  for (int pass = 0; pass < kBlurPasses; ++pass, shares.swap(next)) {
    for (Cell square; square.y < size_.y; ++square.y) {
      for (square.x = 0; square.x < size_.x; ++square.x) {
        float sum = shares[number(square)];
        for (const Cell step : kSteps) {
          const Cell other = square + step;
          sum += shares[number(other.x >= 0 && other.y >= 0 && contains(other) ? other : square)];
        }
        next[number(square)] = sum / 5;
      }
    }
  }
  return shares;
}

Sight::Sight(const Squares& squares, const Vision& vision)
    : squares_(squares),
      vision_(vision),
      by_square_(static_cast<std::size_t>(squares.size().x) * squares.size().y) {}

void Sight::look(Cell from, std::vector<Patch>& patches) const {
  const City& city = squares_.city();
  const Outlook outlook(city, vision_, from);
  const int reach = std::clamp(vision_.reach(), 1, kFurthestSearch);
  const Cell first = Squares::square_of({std::max(from.x - reach, 0), std::max(from.y - reach, 0)});
  const Cell last = Squares::square_of(
      {std::min(from.x + reach, city.width() - 1), std::min(from.y + reach, city.height() - 1)});
  for (Cell square = first; square.y <= last.y; ++square.y) {
    for (square.x = first.x; square.x <= last.x; ++square.x) {
      Patch patch{square};
      for (std::uint32_t left = squares_.sites(square); left != 0; left &= left - 1) {
        const int bit = std::countr_zero(left);
        const Cell cell = Squares::cell_at(square, bit);
        if (outlook.shows(cell, 1) || (manhattan(cell, from) == 1 && city.stand(cell) == from)) {
          patch.sites |= 1U << bit;
        }
      }
      if (patch.sites != 0) {
        patches.push_back(patch);
      }
    }
  }
}

const Sight::Views& Sight::work_out(Cell square) const {
  Views views;
  std::pair best{0, 0};
  for (int bit = 0; bit < Squares::kSide * Squares::kSide; ++bit) {
    const Cell cell = Squares::cell_at(square, bit);
    if (squares_.city().is_street(cell)) {
      look(cell, views.patches.items);
    }
    views.patches.close_row();
    for (const Patch patch : views.patches[bit]) {
      const std::pair merit{std::popcount(patch.sites), -manhattan(cell, Squares::centre(square))};
      if (patch.square == square && merit > best) {
        best = merit;
        views.hub = cell;
        views.overlooked = patch.sites;
      }
    }
  }
  const std::scoped_lock lock(mutex_);
  const Views& kept = views_.emplace_back(std::move(views));
  by_square_[squares_.number(square)].store(&kept, std::memory_order_release);
  return kept;
}

Cell Sight::lookout(Patch patch) const {
  const Views& square = views(patch.square);
  return (square.overlooked & patch.sites) != 0 ? square.hub
                                                : *squares_.city().stand(Squares::cell_at(
                                                      patch.square, std::countr_zero(patch.sites)));
}

}  // namespace muster::fire
