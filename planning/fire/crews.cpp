#include "planning/fire/crews.h"

#include <algorithm>

namespace muster::fire {
namespace {

constexpr int kMostPasses = 12;
constexpr int kNobody = -1;
/// Below any gain, so that an idle fighter takes even a task that saves nothing.
constexpr double kIdleWorth = -1e-9;
/// Keeps rounding from passing as an improvement.
constexpr double kMargin = 1 + 1e-9;

class Search {
 public:
  Search(const Forecast& forecast, std::span<const Task> tasks, const Rows<Option>& options)
      : forecast_(forecast),
        tasks_(tasks),
        options_(options),
        crews_(tasks.size()),
        places_(options.size()) {
    for (const Option& option : options.items) {
      crews_[option.task].span = std::max(crews_[option.task].span, option.delay + 1);
    }
  }

  int task_of(int fighter) const { return places_[fighter].option.task; }
  bool has_room(int task) const { return crews_[task].members.size() < forecast_.full_crew(); }

  void place(int fighter, Option option) {
    if (task_of(fighter) != kNoTask) {
      std::erase(crews_[task_of(fighter)].members, fighter);
      outdate(task_of(fighter));
    }
    places_[fighter].option = option;
    if (option.task != kNoTask) {
      crews_[option.task].members.push_back(fighter);
      outdate(option.task);
    }
  }

  /// Makes the fighter's best move, if it has one.
  bool improve(int fighter) {
    const double own = worth(fighter);
    Move best;
    const auto consider = [&](double gained, double lost, Move move) {
      move.gain = gained - std::max(lost, lost * kMargin);
      best = move.gain > best.gain ? move : best;
    };
    for (const Option& option : options_[fighter]) {
      if (option.task == task_of(fighter)) {
        continue;
      }
      if (has_room(option.task)) {
        consider(gain_joining(option), own, {option});
      }
      for (const int other : crews_[option.task].members) {
        const auto [refuge, value] = best_refuge(other, fighter);
        consider(gain_replacing(other, option.delay) + value, own + worth(other),
                 {option, other, refuge});
      }
    }
    if (best.displaced != kNobody) {
      place(best.displaced, best.refuge);
    }
    if (best.gain > 0) {
      place(fighter, best.option);
    }
    return best.gain > 0;
  }

 private:
  static constexpr Option kIdle{kNoTask};

  struct Crew {
    std::vector<int> members;
    int span = 0;               ///< Above the delay of every option for the task.
    std::vector<double> gains;  ///< Of one more, by delay. Empty when out of date.
  };
  struct Place {
    Option option = kIdle;
    std::vector<double> gains;  ///< Of another in its stead, by delay. Empty when out of date.
  };
  struct Move {
    Option option;
    int displaced = kNobody;
    Option refuge;
    double gain = 0;
  };

  void outdate(int task) {
    crews_[task].gains.clear();
    for (const int member : crews_[task].members) {
      places_[member].gains.clear();
    }
  }

  void compute(int task, int left_out, std::vector<double>& gains) {
    arrivals_ = tasks_[task].arrivals;
    for (const int member : crews_[task].members) {
      if (member != left_out) {
        arrivals_.push_back(places_[member].option.delay);
      }
    }
    std::ranges::sort(arrivals_);
    gains.resize(crews_[task].span);
    forecast_.gains(tasks_[task].belief, arrivals_, gains, tasks_[task].patience);
  }

  double gain_joining(Option option) {
    std::vector<double>& gains = crews_[option.task].gains;
    if (gains.empty()) {
      compute(option.task, kNobody, gains);
    }
    return gains[option.delay];
  }

  double gain_replacing(int fighter, int delay) {
    std::vector<double>& gains = places_[fighter].gains;
    if (gains.empty()) {
      compute(task_of(fighter), fighter, gains);
    }
    return gains[delay];
  }

  double worth(int fighter) {
    return task_of(fighter) == kNoTask ? kIdleWorth
                                       : gain_replacing(fighter, places_[fighter].option.delay);
  }

  /// Where `displaced` does best once `mover` has left its own task for that of `displaced`.
  std::pair<Option, double> best_refuge(int displaced, int mover) {
    std::pair best(kIdle, kIdleWorth);
    for (const Option& option : options_[displaced]) {
      const bool swaps = option.task == task_of(mover);
      if (option.task != task_of(displaced) && (swaps || has_room(option.task))) {
        const double value = swaps ? gain_replacing(mover, option.delay) : gain_joining(option);
        best = value > best.second ? std::pair(option, value) : best;
      }
    }
    return best;
  }

  const Forecast& forecast_;
  std::span<const Task> tasks_;
  const Rows<Option>& options_;
  std::vector<Crew> crews_;
  std::vector<Place> places_;
  std::vector<int> arrivals_;
};

}  // namespace

void improve_crews(const Forecast& forecast, std::span<const Task> tasks,
                   const Rows<Option>& options, std::span<int> chosen) {
  Search search(forecast, tasks, options);
  const auto fighters = static_cast<int>(chosen.size());
  for (int fighter = 0; fighter < fighters; ++fighter) {
    const std::span<const Option> own = options[fighter];
    const auto option = std::ranges::find(own, chosen[fighter], &Option::task);
    if (option != own.end() && search.has_room(option->task)) {
      search.place(fighter, *option);
    }
  }
  int settled = 0;
  for (int turn = 0; settled < fighters && turn < kMostPasses * fighters; ++turn) {
    settled = search.improve(turn % fighters) ? 0 : settled + 1;
  }
  for (int fighter = 0; fighter < fighters; ++fighter) {
    chosen[fighter] = search.task_of(fighter);
  }
}

}  // namespace muster::fire
