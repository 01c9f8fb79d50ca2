#pragma once

#include <cstddef>
#include <limits>

namespace muster::fire {

/// How much a fighter remembers, reads, says and plans.
struct Habits {
  std::size_t most_fires = 48;
  std::size_t most_claims = 32;
  /// Once it has read this much in a round, it skips the news of those that it heard in the last.
  std::size_t bytes_heard = 128;
  int bytes_said = 192;
  /// Of those in touch, about this many tell all they know in each round, and the rest their news.
  int speakers = 3;

  // In horizons: how long a plan lasts without news.
  double walking_plan = 0.5;
  double fighting_plan = 0.5;
  std::size_t neighbourhood = 6;  ///< The fighters that it plans for.
  int lateness = 0;  ///< The steps that it adds to the claims of the rest, who may yet turn away.
  /// Beyond this many cells along the axes, its plans take that distance for the way's length.
  int longest_measured_way = std::numeric_limits<int>::max();

  /// Whether it counts on teammates everywhere, heard of or not. They are likelier to take a task
  /// that many streets lead to, and in a crowd they see to all that is far away.
  bool expects_strangers = false;
  double rivalry = 1;  ///< Scales `fire.rivalry`.
  /// A square that is left with a few unseen sites costs a trip of its own later. So each counts as
  /// if it had this many more.
  float sites_per_trip = 7;

  /// In a crowd it remembers only a part and passes over most news. So it says more and plans more.
  constexpr Habits in_crowd() const {
    Habits habits = *this;
    habits.bytes_said = 120;
    habits.speakers = 8;
    habits.walking_plan = Habits().walking_plan;
    habits.fighting_plan = Habits().fighting_plan;
    habits.neighbourhood = Habits().neighbourhood;
    return habits;
  }
};

constexpr Habits kUsualHabits;
/// Under `fire.dense_team`. All news then arrives many times over, and someone passes every site.
constexpr Habits kDenseHabits{.most_fires = 24,
                              .most_claims = 20,
                              .bytes_heard = 1,
                              .bytes_said = 88,
                              .walking_plan = 1,
                              .fighting_plan = 2,
                              .neighbourhood = 5,
                              .lateness = 1,
                              .longest_measured_way = 16,
                              .expects_strangers = true,
                              .rivalry = 0.9,
                              .sites_per_trip = 0};

}  // namespace muster::fire
