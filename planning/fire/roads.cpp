#include "planning/fire/roads.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

namespace muster::fire {
namespace {

constexpr int kSmallestRadius = 16;
constexpr std::size_t kLeastCacheBytes = std::size_t{1} << 20;
constexpr std::size_t kMostCacheBytes = std::size_t{96} << 20;
/// Of all the shares in one trial. The world's estimate of its memory counts on this.
constexpr std::size_t kMostTeamBytes = std::size_t{256} << 20;

}  // namespace

DistanceField::DistanceField(const Roads& roads, Cell goal, int radius)
    : goal_(goal),
      radius_(radius),
      corner_{std::max(goal.x - radius, 0), std::max(goal.y - radius, 0)},
      size_{std::min(goal.x + radius + 1, roads.city().width()) - corner_.x,
            std::min(goal.y + radius + 1, roads.city().height()) - corner_.y},
      low_(static_cast<std::size_t>(size_.x) * size_.y, kUnreached) {
  // A breadth-first search, on a copy of the streets with a wall around it. It has no branch on
  // what it finds there, which no processor could predict. A place in the copy is y << shift | x.
  const int shift = static_cast<int>(std::bit_width(static_cast<unsigned>(size_.x)));
  const int stride = 1 << shift;
  std::vector<std::uint8_t> copy(static_cast<std::size_t>(size_.y + 2) << shift);
  std::uint8_t* const open = &copy[stride];
  for (int y = 0; y < size_.y; ++y) {
    std::copy_n(&roads.row(corner_.y + y)[corner_.x], size_.x, &open[y << shift]);
  }
  const Cell centre = goal - corner_;
  const int width = size_.x;
  std::uint8_t* const low = low_.data();
  std::vector<int> ring{centre.y << shift | centre.x};
  std::vector<int> outer;
  open[ring[0]] = 0;
  std::size_t count = 1;
  for (int distance = 0; distance <= radius && count > 0; ++distance) {
    outer.resize(std::max(outer.size(), 4 * count));
    int* next = outer.data();
    for (const int place : std::span(ring).first(count)) {
      const Cell cell{place & (stride - 1), place >> shift};
      const int detour = (distance - manhattan(cell, centre)) >> 1;
      low[cell.y * width + cell.x] =
          detour < kUnreached ? detour : carry(cell.y * width + cell.x, detour);
      const auto reach = [&](int neighbour) {
        *next = neighbour;
        next += std::exchange(open[neighbour], 0);
      };
      reach(place - stride);
      reach(place - 1);
      reach(place + 1);
      reach(place + stride);
    }
    covered_ += std::exchange(count, next - outer.data());
    ring.swap(outer);
  }
}

/// Stores the high part of a long detour, and returns the rest.
int DistanceField::carry(int place, int detour) {
  high_.resize(low_.size());
  high_[place] = static_cast<std::uint16_t>(detour / kUnreached);
  return detour % kUnreached;
}

Cell DistanceField::advance(Cell from, int cells) const {
  for (int left = at(from); left > 0 && cells > 0; --left, --cells) {
    from = from + *std::ranges::find(kSteps, left - 1, [&](Cell step) { return at(from + step); });
  }
  return from;
}

Cell DistanceField::advance_otherwise(Cell from, int cells) const {
  for (int left = at(from); left > 0 && cells > 0; --left, --cells) {
    from = from + *std::find_if(kSteps.rbegin(), kSteps.rend(),
                                [&](Cell step) { return at(from + step) == left - 1; });
  }
  return from;
}

Cell DistanceField::covered_cell(std::size_t rank) const {
  int place = 0;
  while (low_[place] == kUnreached || rank-- > 0) {
    ++place;
  }
  return corner_ + Cell{place % size_.x, place / size_.x};
}

Roads::Roads(const City& city, std::size_t team)
    : city_(city),
      is_street_(city.area()),
      share_bytes_(std::min(2 * city.area(), kMostTeamBytes / team)) {
  for (const std::uint32_t street : city.streets()) {
    is_street_[street] = 1;
  }
}

std::size_t Roads::capacity() const {
  return std::clamp(fighters_ * share_bytes_, kLeastCacheBytes, kMostCacheBytes);
}

std::shared_ptr<const DistanceField> Roads::field(Cell from, Cell goal) const {
  std::shared_ptr<const DistanceField> field;
  {
    const std::scoped_lock lock(mutex_);
    field = widest_[city_.index(goal)].field.lock();
  }
  if (field && field->at(from) != DistanceField::kUnknown) {
    return field;
  }
  do {
    const int radius =
        std::max(field ? 2 * field->radius() : kSmallestRadius, manhattan(from, goal) * 3 / 2);
    field = std::make_shared<const DistanceField>(*this, goal, radius);
  } while (field->at(from) == DistanceField::kUnknown);
  keep(goal, field);
  return field;
}

void Roads::keep(Cell goal, const std::shared_ptr<const DistanceField>& field) const {
  const std::scoped_lock lock(mutex_);
  Widest& widest = widest_[city_.index(goal)];
  if (widest.kept) {
    kept_bytes_ -= widest.kept->bytes();
  } else {
    kept_goals_.push_back(city_.index(goal));
  }
  widest = {field, field};
  for (kept_bytes_ += field->bytes(); kept_bytes_ > capacity(); kept_goals_.pop_front()) {
    kept_bytes_ -= std::exchange(widest_[kept_goals_.front()].kept, nullptr)->bytes();
  }
  if (widest_.size() >= sweep_at_) {
    std::erase_if(widest_, [](const auto& entry) { return entry.second.field.expired(); });
    sweep_at_ = 2 * widest_.size();
  }
}

void Navigator::fetch(Held& held, Cell from, Cell goal) {
  held.field = roads_.field(from, goal);
  fetched_bytes_ += held.field->bytes();
}

void Navigator::tidy(std::size_t allowance) {
  if (fetched_bytes_ > allowance) {
    held_.erase_if([&](const Held& held) { return held.used_in != round_; });
    fetched_bytes_ = 0;
    ++round_;
  }
}

}  // namespace muster::fire
