#include "planning/fire/group_plan.h"

namespace muster::fire {
namespace {

constexpr int kMovesPerFighter = 3;
/// Below any gain, so that an idle fighter takes even a task that saves nothing.
constexpr float kIdleWorth = -1e-20F;
/// Keeps rounding from passing as an improvement.
constexpr float kMargin = 1.001F;
constexpr Gains kNoRoom = [] {
  Gains gains{};
  gains.fill(-1e30F);
  return gains;
}();

float net_gain(float gained, float lost) { return gained - std::max(lost, lost * kMargin); }

}  // namespace

[[gnu::flatten]] void GroupPlanner::improve(std::span<const Prospect> tasks,
                                            std::span<const int> delays, std::span<int> chosen) {
  tasks_ = tasks;
  chosen_ = chosen;
  const auto fighters = static_cast<int>(chosen.size());
  costs_.resize(delays.size());
  crews_.resize(tasks.size());
  joining_.resize(delays.size());
  replacing_.resize(chosen.size() * chosen.size());
  refuge_worths_.resize(chosen.size());
  for (std::size_t task = 0, next = 0; task < tasks.size(); ++task) {
    crews_[task] = tasks[task].others;
    for (int fighter = 0; fighter < fighters; ++fighter, ++next) {
      costs_[next] = {tasks[task].scale(delays[next]), Arrivals::period_of(delays[next])};
    }
  }
  for (int fighter = 0; fighter < fighters; ++fighter) {
    const int task = chosen[fighter];
    if (task != kNoTask && crews_[task].has_room()) {
      crews_[task].add(period(fighter, task));
    } else {
      chosen[fighter] = kNoTask;
    }
  }
  for (int task = 0; task < std::ssize(tasks); ++task) {
    reprice(task);
  }
  for (int fighter = 0; fighter < fighters; ++fighter) {
    reprice_member(fighter);
  }
  for (int moves = kMovesPerFighter * fighters; moves > 0; --moves) {
    const Move move = best_move();
    if (move.mover < 0) {
      break;
    }
    make(move);
  }
}

void GroupPlanner::price(const Gains& gains, int task, float* values) const {
  for (const Cost& cost : std::span(&costs_[place(task, 0)], chosen_.size())) {
    *values++ = cost.scale * gains[cost.period];
  }
}

void GroupPlanner::reprice(int task) {
  price(crews_[task].has_room() ? table_.gains(tasks_[task].fire, crews_[task]) : kNoRoom, task,
        &joining_[place(task, 0)]);
}

/// Follows `reprice` for its task.
void GroupPlanner::reprice_member(int fighter) {
  float* const values = &replacing_[place(fighter, 0)];
  const int task = chosen_[fighter];
  if (task == kNoTask) {
    std::fill_n(values, chosen_.size(), -1.0F);
    values[fighter] = kIdleWorth;
    return;
  }
  price(table_.gains(tasks_[task].fire, crews_[task].without(period(fighter, task))), task, values);
  joining_[place(task, fighter)] = -1;
}

/// The best other task to join.
int GroupPlanner::refuge(int fighter) const {
  for (int task = 0; task < std::ssize(tasks_) && refuge_worths_[fighter] > kIdleWorth; ++task) {
    if (joining_[place(task, fighter)] == refuge_worths_[fighter]) {
      return task;
    }
  }
  return kNoTask;
}

GroupPlanner::Move GroupPlanner::displacement(int mover, int displaced) const {
  const int left = chosen_[mover];
  const int other = refuge(displaced);
  const float swapped = replacing_[place(mover, displaced)];
  const bool swaps = left != kNoTask && (swapped >= refuge_worths_[displaced] || other == left);
  const float gained =
      replacing_[place(displaced, mover)] + (swaps ? swapped : refuge_worths_[displaced]);
  return {net_gain(gained, worth(mover) + worth(displaced)), mover, chosen_[displaced], displaced,
          swaps ? left : other};
}

GroupPlanner::Move GroupPlanner::best_move() {
  const auto fighters = static_cast<int>(chosen_.size());
  Move best;
  for (int fighter = 0; fighter < fighters; ++fighter) {
    float highest = kIdleWorth;
    for (int task = 0; task < std::ssize(tasks_); ++task) {
      highest = std::max(highest, joining_[place(task, fighter)]);
    }
    refuge_worths_[fighter] = highest;
    if (const float gain = net_gain(highest, worth(fighter)); gain > best.gain) {
      best = {gain, fighter, refuge(fighter)};
    }
  }
  for (int displaced = 0; displaced < fighters; ++displaced) {
    for (int mover = 0; mover < fighters && chosen_[displaced] != kNoTask; ++mover) {
      // This bound rules out nearly all, with no branch that is hard to predict.
      const float most = replacing_[place(displaced, mover)] +
                         std::max(replacing_[place(mover, displaced)], refuge_worths_[displaced]);
      if (net_gain(most, worth(mover) + worth(displaced)) > best.gain &&
          chosen_[mover] != chosen_[displaced]) {
        const Move move = displacement(mover, displaced);
        best = move.gain > best.gain ? move : best;
      }
    }
  }
  return best;
}

void GroupPlanner::make(const Move& move) {
  const std::array touched{chosen_[move.mover], move.task, move.refuge};
  const auto send = [&](int fighter, int task) {
    if (const int left = std::exchange(chosen_[fighter], task); left != kNoTask) {
      crews_[left] = crews_[left].without(period(fighter, left));
    }
    if (task != kNoTask) {
      crews_[task].add(period(fighter, task));
    }
  };
  send(move.mover, kNoTask);
  if (move.displaced >= 0) {
    send(move.displaced, move.refuge);
  }
  send(move.mover, move.task);
  for (const int task : touched) {
    if (task != kNoTask) {
      reprice(task);
    }
  }
  for (int fighter = 0; fighter < std::ssize(chosen_); ++fighter) {
    if (std::ranges::count(touched, chosen_[fighter]) > 0) {
      reprice_member(fighter);
    }
  }
}

}  // namespace muster::fire
