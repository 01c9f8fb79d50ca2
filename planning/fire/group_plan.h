#pragma once

#include <span>
#include <vector>

#include "planning/fire/crews.h"
#include "planning/fire/gain_table.h"

namespace muster::fire {

/// What a task is worth to those who might take it.
struct Prospect {
  FireHistory fire;
  Arrivals others;   ///< Of the fighters who are not being assigned.
  float weight = 1;  ///< Scales its gains: for a search, about the chance of a fire.
  std::span<const float> discounts;  ///< By delay. The last serves all longer ones.

  float scale(int delay) const {
    return weight * discounts[std::min<std::size_t>(delay, discounts.size() - 1)];
  }
};

/// Assigns a small group, in which everyone could take every task. It makes the best move of all
/// until none is left: one fighter changes its task, or takes another's place while that one
/// changes. The result does not depend on who plans, so neighbours who know the same agree.
class GroupPlanner {
 public:
  explicit GroupPlanner(GainTable& table) : table_(table) {}

  /// `delays` has, task by task, the steps until each fighter could start. `chosen` holds the
  /// tasks to start from. A fighter for whom no task has room ends with kNoTask.
  void improve(std::span<const Prospect> tasks, std::span<const int> delays, std::span<int> chosen);

 private:
  struct Cost {
    float scale = 0;
    int period = 0;
  };
  struct Move {
    float gain = 0;
    int mover = -1;
    int task = kNoTask;
    int displaced = -1;
    int refuge = kNoTask;
  };

  /// In the tables that have a row of all fighters for each task, or for each fighter.
  std::size_t place(int row, int fighter) const { return row * chosen_.size() + fighter; }
  int period(int fighter, int task) const { return costs_[place(task, fighter)].period; }
  float worth(int fighter) const { return replacing_[place(fighter, fighter)]; }
  void price(const Gains& gains, int task, float* values) const;
  void reprice(int task);
  void reprice_member(int fighter);
  int refuge(int fighter) const;
  Move best_move();
  Move displacement(int mover, int displaced) const;
  void make(const Move& move);

  GainTable& table_;
  std::span<const Prospect> tasks_;
  std::span<int> chosen_;
  std::vector<Cost> costs_;
  std::vector<Arrivals> crews_;
  std::vector<float> joining_;    ///< By task: each fighter's gain if it joins, or -1 if it has.
  std::vector<float> replacing_;  ///< By member: each fighter's gain in its stead.
  std::vector<float> refuge_worths_;  ///< Each fighter's gain at the best other task.
};

}  // namespace muster::fire
