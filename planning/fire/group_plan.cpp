#include "planning/fire/group_plan.h"

namespace muster::fire {
namespace {

constexpr int kMovesPerFighter = 3;
/// Below any gain, so that an idle fighter takes even a task that saves nothing.
constexpr float kIdleWorth = -1e-20F;
/// Keeps rounding from passing as an improvement.
constexpr float kMargin = 1.001F;

float net_gain(float gained, float lost) { return gained - std::max(lost, lost * kMargin); }

}  // namespace

void GroupPlanner::improve(std::span<const Prospect> tasks, std::span<const int> delays,
                           std::span<int> chosen) {
  tasks_ = tasks;
  chosen_ = chosen;
  const auto fighters = static_cast<int>(chosen.size());
  costs_.resize(delays.size());
  crews_.resize(tasks.size());
  members_.resize(chosen.size());
  for (std::size_t task = 0, next = 0; task < tasks.size(); ++task) {
    crews_[task].arrivals = tasks[task].others;
    for (int fighter = 0; fighter < fighters; ++fighter, ++next) {
      costs_[next] = {tasks[task].scale(delays[next]), Arrivals::period_of(delays[next])};
    }
  }
  for (int fighter = 0; fighter < fighters; ++fighter) {
    const int task = chosen[fighter];
    if (task != kNoTask && crews_[task].arrivals.has_room()) {
      crews_[task].arrivals.add(cost(fighter, task).period);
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

void GroupPlanner::reprice(int task) {
  Crew& crew = crews_[task];
  if (crew.arrivals.has_room()) {
    crew.joining = table_.gains(tasks_[task].fire, crew.arrivals);
  } else {
    crew.joining.fill(-1e30F);
  }
}

void GroupPlanner::reprice_member(int fighter) {
  Member& member = members_[fighter];
  const int task = chosen_[fighter];
  member.worth = kIdleWorth;
  if (task != kNoTask) {
    member.replacing =
        table_.gains(tasks_[task].fire, crews_[task].arrivals.without(cost(fighter, task).period));
    member.worth = value(member.replacing, fighter, task);
  }
}

void GroupPlanner::find_refuge(int fighter) {
  int best = kNoTask;
  float highest = kIdleWorth;
  for (int task = 0; task < std::ssize(tasks_); ++task) {
    const float gain = task == chosen_[fighter] ? -1 : value(crews_[task].joining, fighter, task);
    best = gain > highest ? task : best;
    highest = std::max(gain, highest);
  }
  members_[fighter].refuge = best;
  members_[fighter].refuge_worth = highest;
}

GroupPlanner::Move GroupPlanner::displacement(int mover, int displaced) const {
  const Member& other = members_[displaced];
  const int left = chosen_[mover];
  const int task = chosen_[displaced];
  const float swapped = left == kNoTask ? -1 : value(members_[mover].replacing, displaced, left);
  const bool swaps = left != kNoTask && (swapped >= other.refuge_worth || other.refuge == left);
  const float gained = value(other.replacing, mover, task) + (swaps ? swapped : other.refuge_worth);
  return {net_gain(gained, members_[mover].worth + other.worth), mover, task, displaced,
          swaps ? left : other.refuge};
}

GroupPlanner::Move GroupPlanner::best_move() {
  const auto fighters = static_cast<int>(chosen_.size());
  Move best;
  for (int fighter = 0; fighter < fighters; ++fighter) {
    find_refuge(fighter);
    const Member& member = members_[fighter];
    const float gain = net_gain(member.refuge_worth, member.worth);
    if (gain > best.gain) {
      best = {gain, fighter, member.refuge};
    }
  }
  for (int displaced = 0; displaced < fighters; ++displaced) {
    for (int mover = 0; mover < fighters && chosen_[displaced] != kNoTask; ++mover) {
      if (chosen_[mover] != chosen_[displaced]) {
        const Move move = displacement(mover, displaced);
        if (move.gain > best.gain) {
          best = move;
        }
      }
    }
  }
  return best;
}

void GroupPlanner::make(const Move& move) {
  const std::array touched{chosen_[move.mover], move.task, move.refuge};
  const auto place = [&](int fighter, int task) {
    if (const int left = std::exchange(chosen_[fighter], task); left != kNoTask) {
      crews_[left].arrivals = crews_[left].arrivals.without(cost(fighter, left).period);
    }
    if (task != kNoTask) {
      crews_[task].arrivals.add(cost(fighter, task).period);
    }
  };
  place(move.mover, kNoTask);
  if (move.displaced >= 0) {
    place(move.displaced, move.refuge);
  }
  place(move.mover, move.task);
  for (const int task : touched) {
    if (task != kNoTask) {
      reprice(task);
    }
  }
  for (int fighter = 0; fighter < std::ssize(chosen_); ++fighter) {
    if (std::ranges::find(touched, chosen_[fighter]) != touched.end()) {
      reprice_member(fighter);
    }
  }
}

}  // namespace muster::fire
