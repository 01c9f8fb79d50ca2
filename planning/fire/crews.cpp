#include "planning/fire/crews.h"

#include <algorithm>
#include <numeric>

namespace muster::fire {
namespace {

constexpr int kMostPasses = 12;
/// In one of this size, every move bears on everyone.
constexpr int kSmallTeam = 32;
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

  /// From now on it notes what each move bears on, so that `improve` can pass over the rest.
  void track_moves() {
    candidates_.ends.assign(crews_.size(), 0);
    for (const Option& option : options_.items) {
      ++candidates_.ends[option.task];
    }
    std::exclusive_scan(candidates_.ends.begin(), candidates_.ends.end(), candidates_.ends.begin(),
                        0U);
    candidates_.items.resize(options_.items.size());
    for (int fighter = 0; fighter < std::ssize(places_); ++fighter) {
      for (const Option& option : options_[fighter]) {
        candidates_.items[candidates_.ends[option.task]++] = fighter;
      }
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
    if (is_settled(fighter)) {
      return false;
    }
    places_[fighter].tried_at = clock_++;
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
        const double replacing = gain_replacing(other, option.delay);
        const double lost = own + worth(other);
        if (candidates_.empty() || replacing + refuge_bound(other, fighter) > lost) {
          const auto [refuge, value] = best_refuge(other, task_of(fighter), fighter);
          consider(replacing + value, lost, {option, other, refuge});
        }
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
    int touched_at = 0;  ///< When it last changed, or a task did that a member could move to.
  };
  struct Place {
    Option option = kIdle;
    std::vector<double> gains;  ///< Of another in its stead, by delay. Empty when out of date.
    int tried_at = -1;
    double best_joining = 0;  ///< Its gain at the best other task,
    int bounded_at = -1;      ///< as of this time.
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
    if (!candidates_.empty()) {
      crews_[task].touched_at = clock_;
      for (const int candidate : candidates_[task]) {
        if (task_of(candidate) != kNoTask) {
          crews_[task_of(candidate)].touched_at = clock_;
        }
      }
    }
  }

  /// Whether it has found no move, and nothing that it weighed has changed since.
  bool is_settled(int fighter) const {
    return !candidates_.empty() &&
           std::ranges::all_of(options_[fighter], [&](const Option& option) {
             return crews_[option.task].touched_at <= places_[fighter].tried_at;
           });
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

  /// Where `displaced` does best once `mover` has `left` its task for that of `displaced`.
  std::pair<Option, double> best_refuge(int displaced, int left, int mover) {
    std::pair best(kIdle, kIdleWorth);
    for (const Option& option : options_[displaced]) {
      const bool swaps = option.task == left;
      if (option.task != task_of(displaced) && (swaps || has_room(option.task))) {
        const double value = swaps ? gain_replacing(mover, option.delay) : gain_joining(option);
        best = value > best.second ? std::pair(option, value) : best;
      }
    }
    return best;
  }

  /// At least the value of `best_refuge`, at a fraction of the cost.
  double refuge_bound(int displaced, int mover) {
    Place& place = places_[displaced];
    if (place.bounded_at < crews_[place.option.task].touched_at) {
      place.best_joining = best_refuge(displaced, kNoTask, kNobody).second;
      place.bounded_at = clock_ - 1;
    }
    const std::span<const Option> own = options_[displaced];
    const auto swap = std::ranges::find(own, task_of(mover), &Option::task);
    return swap == own.end() ? place.best_joining
                             : std::max(place.best_joining, gain_replacing(mover, swap->delay));
  }

  const Forecast& forecast_;
  std::span<const Task> tasks_;
  const Rows<Option>& options_;
  std::vector<Crew> crews_;
  std::vector<Place> places_;
  std::vector<int> arrivals_;
  Rows<int> candidates_;  ///< For each task, the fighters who have it as an option.
  int clock_ = 0;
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
  if (fighters > kSmallTeam) {
    search.track_moves();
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
