#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/fire/city.h"
#include "planning/fire/id_table.h"

namespace muster::fire {

class Roads;

/// Road distances to one street cell, from the streets that are at most `radius` away.
class DistanceField {
 public:
  static constexpr int kUnknown = -1;

  DistanceField(const Roads& roads, Cell goal, int radius);

  int at(Cell cell) const {
    const Cell inside = cell - corner_;
    if (static_cast<unsigned>(inside.x) >= static_cast<unsigned>(size_.x) ||
        static_cast<unsigned>(inside.y) >= static_cast<unsigned>(size_.y)) {
      return kUnknown;
    }
    const int place = place_of(cell);
    const int detour = low_[place] + (high_.empty() ? 0 : high_[place] * kUnreached);
    return low_[place] == kUnreached ? kUnknown : manhattan(cell, goal_) + 2 * detour;
  }
  /// Where at most `cells` cells of a shortest path lead. The field covers `from`.
  Cell advance(Cell from, int cells) const;
  /// The same by the shortest path that turns the other way wherever there is a choice.
  Cell advance_otherwise(Cell from, int cells) const;
  /// The covered cell of this rank, row by row, of `covered()` in all.
  Cell covered_cell(std::size_t rank) const;

  std::size_t covered() const { return covered_; }
  int radius() const { return radius_; }
  std::size_t bytes() const { return low_.size() + high_.size() * sizeof(std::uint16_t); }

 private:
  static constexpr std::uint8_t kUnreached = 255;

  int place_of(Cell cell) const { return (cell.y - corner_.y) * size_.x + cell.x - corner_.x; }
  int carry(int place, int detour);

  Cell goal_;
  int radius_;
  Cell corner_;
  Cell size_;
  // Fields are most of a trial's memory. So they hold each cell's detour, the steps of its path
  // that lead away from the goal, which outside a maze fit a byte.
  std::vector<std::uint8_t> low_;    ///< The detour modulo kUnreached, or kUnreached.
  std::vector<std::uint16_t> high_;  ///< The quotient. Empty while all are 0.
  std::size_t covered_ = 0;
};

/// A bounded cache of distance fields, for threads to share. Fields are only as wide as someone
/// has needed, and the distances do not depend on what it holds.
class Roads {
 public:
  /// Adds the shares of some fighters to the cache's size, for as long as it lives. So a team needs
  /// no more memory as many processes than as one.
  class Share {
   public:
    explicit Share(const Roads& roads, std::size_t fighters = 1)
        : roads_(roads), fighters_(fighters) {
      roads_.fighters_ += fighters_;
    }
    ~Share() { roads_.fighters_ -= fighters_; }
    Share(const Share&) = delete;

   private:
    const Roads& roads_;
    std::size_t fighters_;
  };

  explicit Roads(const City& city, std::size_t team = 1);

  /// A field that covers `from`. Both cells are streets.
  std::shared_ptr<const DistanceField> field(Cell from, Cell goal) const;
  const City& city() const { return city_; }
  /// The bytes of fields that it keeps at most.
  std::size_t capacity() const;
  /// 1 for each street, and 0 for each other cell.
  std::span<const std::uint8_t> row(int y) const {
    return std::span(is_street_).subspan(city_.index({0, y}), city_.width());
  }

 private:
  struct Widest {
    std::weak_ptr<const DistanceField> field;  ///< Also one that only a navigator still holds.
    std::shared_ptr<const DistanceField> kept;
  };

  void keep(Cell goal, const std::shared_ptr<const DistanceField>& field) const;

  const City& city_;
  std::vector<std::uint8_t> is_street_;
  std::size_t share_bytes_;
  mutable std::atomic<std::size_t> fighters_ = 0;  ///< That have a share.
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::uint32_t, Widest> widest_;  ///< By goal.
  mutable std::deque<std::uint32_t> kept_goals_;              ///< The oldest first.
  mutable std::size_t kept_bytes_ = 0;
  mutable std::size_t sweep_at_ = 0;
};

/// One mind's shortest paths. It holds on to the fields that it uses, and so seldom takes the lock.
class Navigator {
 public:
  Navigator(const Roads& roads, int speed) : roads_(roads), speed_(speed) {}

  /// The steps that the walk takes.
  int steps(Cell from, Cell goal) { return (field(from, goal).at(from) + speed_ - 1) / speed_; }
  /// Where its first steps end.
  Cell advance(Cell from, Cell goal, int steps = 1) {
    return field(from, goal).advance(from, steps * speed_);
  }
  /// A field that covers `from`, valid until the next call.
  const DistanceField& field(Cell from, Cell goal) {
    Held& held = held_[roads_.city().index(goal)];
    if (!held.field || held.field->at(from) == DistanceField::kUnknown) {
      fetch(held, from, goal);
    }
    held.used_in = round_;
    return *held.field;
  }
  /// Once it has taken hold of more than `allowance` bytes of fields, lets go of those that it has
  /// not used since it last did so.
  void tidy(std::size_t allowance = 0);

 private:
  struct Held {
    std::uint32_t id = 0;
    std::uint32_t used_in = 0;
    std::shared_ptr<const DistanceField> field;
  };

  void fetch(Held& held, Cell from, Cell goal);

  const Roads& roads_;
  int speed_;
  IdTable<Held> held_{4};
  std::size_t fetched_bytes_ = 0;  ///< Since it last let go.
  std::uint32_t round_ = 0;
};

}  // namespace muster::fire
