#include "planning/fire/roads.h"

#include <algorithm>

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
  set(goal, 0);
  std::vector<Cell> ring{goal};
  std::vector<Cell> outer;
  for (int reached = 1; reached <= radius && !ring.empty(); ++reached) {
    for (const Cell cell : ring) {
      for (const Cell step : kSteps) {
        const Cell next = cell + step;
        if (city.is_street(next) && low_[place_of(next)] == kUnreached) {
          set(next, reached);
          outer.push_back(next);
        }
      }
    }
    covered_ += ring.size();
    ring.swap(outer);
    outer.clear();
  }
  covered_ += ring.size();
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

const DistanceField& Navigator::field(Cell from, Cell goal) {
  Held& held = held_[roads_.city().index(goal)];
  if (!held.field || held.field->at(from) == DistanceField::kUnknown) {
    held.field = roads_.field(from, goal);
  }
  held.used_in = round_;
  return *held.field;
}

void Navigator::tidy() {
  held_.erase_if([&](const Held& held) { return held.used_in != round_; });
  ++round_;
}

}  // namespace muster::fire
