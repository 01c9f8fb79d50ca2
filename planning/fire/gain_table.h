#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "planning/fire/forecast.h"
#include "planning/fire/id_table.h"

namespace muster::fire {

/// When a task's fighters start on it, as a count for each period. Near periods last one step and
/// far ones longer, so that the same few patterns recur.
class Arrivals {
 public:
  static constexpr int kMost = 15;
  static constexpr int kPeriods = 12;
  /// The step that stands for each period.
  static constexpr std::array<int, kPeriods> kStep{0, 1, 2, 3, 4, 5, 7, 10, 13, 19, 27, 38};

  static int period_of(int delay) {
    static constexpr std::array<std::uint8_t, 34> kPeriod{
        0, 1, 2, 3, 4, 5, 5,  6,  6,  7,  7,  7,  8,  8,  8,  8,  9,
        9, 9, 9, 9, 9, 9, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 11};
    return kPeriod[std::min<std::size_t>(delay, kPeriod.size() - 1)];
  }

  int count() const { return count_; }
  int count_in(int period) const { return static_cast<int>(counts_ >> 4 * period & 15); }
  std::uint64_t pattern() const { return counts_; }

  bool has_room() const { return count_ < kMost; }

  /// It has room.
  void add(int period) {
    counts_ += std::uint64_t{1} << 4 * period;
    ++count_;
  }
  /// Counts only the earliest `most`, which is below kMost.
  void add_among_earliest(int period, int most) {
    add(period);
    if (count_ > most) {
      *this = without((static_cast<int>(std::bit_width(counts_)) - 1) / 4);
    }
  }
  Arrivals without(int period) const {
    Arrivals fewer = *this;
    fewer.counts_ -= std::uint64_t{1} << 4 * period;
    --fewer.count_;
    return fewer;
  }

 private:
  std::uint64_t counts_ = 0;
  int count_ = 0;
};

/// What is known of a fire: its last sighting, and roughly what has happened since.
class FireHistory {
 public:
  static constexpr int kUnseen = 0;  ///< As an intensity: each is as likely as any other.

  FireHistory() = default;
  /// It was left alone for `idle` steps, and then `crew` fighters fought it for `fought` steps.
  FireHistory(int intensity, int idle, int fought, int crew);

  std::uint16_t code() const { return code_; }
  Belief belief(const Forecast& forecast) const;

 private:
  std::uint16_t code_ = 0;
};

/// The damage that one more fighter saves, by the period in which it starts, and discounted to
/// that start. It is -1 if a full crew starts earlier. Later ones do not fill a crew: if all left a
/// fire that too many have claimed, they would all come back, and so for ever.
using Gains = std::array<float, Arrivals::kPeriods>;

/// Remembers the forecast's answers. They do not depend on what it holds.
class GainTable {
 public:
  explicit GainTable(const Forecast& forecast);

  /// Valid until the next call.
  const Gains& gains(FireHistory fire, Arrivals others) {
    const std::uint64_t id = others.pattern() << 16 | fire.code();
    const Row* row = rows_.find(id);
    return row != nullptr ? row->gains : compute(id, fire, others);
  }
  int full_crew() const { return full_crew_; }

 private:
  struct Row {
    std::uint64_t id = 0;
    Gains gains;
  };

  const Gains& compute(std::uint64_t id, FireHistory fire, Arrivals others);

  const Forecast& forecast_;
  int full_crew_;
  IdTable<Row> rows_;
};

}  // namespace muster::fire
