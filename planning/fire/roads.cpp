#include "planning/fire/roads.h"

#include <algorithm>
#include <span>
#include <utility>

namespace muster::fire {
namespace {

constexpr int kSmallestRadius = 32;
constexpr std::size_t kCacheBytes = std::size_t{96} << 20;

}  // namespace

DistanceField::DistanceField(const City& city, Cell goal, int radius)
    : goal_(goal),
      radius_(radius),
      corner_{std::max(goal.x - radius, 0), std::max(goal.y - radius, 0)},
      size_{std::min(goal.x + radius + 1, city.width()) - corner_.x,
            std::min(goal.y + radius + 1, city.height()) - corner_.y},
      low_(static_cast<std::size_t>(size_.x) * size_.y, kUnreached) {
  // A breadth-first search, on a copy of the streets with a wall around it. It has no branch on
  // what it finds there, which no processor could predict.
  const int stride = size_.x + 2;
  std::vector<std::uint8_t> open(static_cast<std::size_t>(stride) * (size_.y + 2));
  const auto flag = [&](Cell cell) {
    return (cell.y - corner_.y + 1) * stride + cell.x - corner_.x + 1;
  };
  for (int y = corner_.y; y < corner_.y + size_.y; ++y) {
    std::uint8_t* const row = &open[flag({corner_.x, y})];
    for (int x = 0, left = corner_.x, width = size_.x; x < width; ++x) {
      row[x] = city.is_street({left + x, y}) ? 1 : 0;
    }
  }
  open[flag(goal)] = 0;
  std::vector<Cell> ring{goal};
  std::vector<Cell> outer;
  std::size_t count = 1;
  for (int distance = 0; distance <= radius && count > 0; ++distance) {
    outer.resize(std::max(outer.size(), 4 * count));
    Cell* next = outer.data();
    for (const Cell cell : std::span(ring).first(count)) {
      set(cell, distance);
      std::uint8_t* const here = &open[flag(cell)];
      const auto reach = [&](Cell step) {
        *next = cell + step;
        next += std::exchange(here[step.y * stride + step.x], 0);
      };
      reach({0, -1});
      reach({-1, 0});
      reach({1, 0});
      reach({0, 1});
    }
    covered_ += std::exchange(count, next - outer.data());
    ring.swap(outer);
  }
}

inline void DistanceField::set(Cell cell, int distance) {
  int detour = (distance - manhattan(cell, goal_)) / 2;
  if (detour >= kUnreached) {
    high_.resize(low_.size());
    high_[place_of(cell)] = static_cast<std::uint16_t>(detour / kUnreached);
    detour %= kUnreached;
  }
  low_[place_of(cell)] = static_cast<std::uint8_t>(detour);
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

std::shared_ptr<const DistanceField> Roads::field(Cell from, Cell goal) const {
  std::shared_ptr<const DistanceField> field;
  {
    const std::scoped_lock lock(mutex_);
    field = widest_[city_.index(goal)].lock();
  }
  if (field && field->at(from) != DistanceField::kUnknown) {
    return field;
  }
  do {
    const int radius =
        std::max(field ? 2 * field->radius() : kSmallestRadius, manhattan(from, goal) * 3 / 2);
    field = std::make_shared<const DistanceField>(city_, goal, radius);
  } while (field->at(from) == DistanceField::kUnknown);
  keep(goal, field);
  return field;
}

void Roads::keep(Cell goal, const std::shared_ptr<const DistanceField>& field) const {
  const std::scoped_lock lock(mutex_);
  widest_[city_.index(goal)] = field;
  recent_.push_back(field);
  for (recent_bytes_ += field->bytes(); recent_bytes_ > kCacheBytes; recent_.pop_front()) {
    recent_bytes_ -= recent_.front()->bytes();
  }
  if (widest_.size() >= sweep_at_) {
    std::erase_if(widest_, [](const auto& entry) { return entry.second.expired(); });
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
