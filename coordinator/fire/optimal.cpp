#include "coordinator/fire/optimal.h"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "base/error.h"
#include "base/log.h"
#include "coordinator/fire/allocating.h"
#include "coordinator/fire/exact/solution.h"
#include "model/fire/layout.h"
#include "model/fire/spread.h"
#include "model/scenario/saved_policy.h"

namespace muster::fire {
namespace {

constexpr const char* kName = "optimal";

/// The problem, as yet without fires.
Problem rules_of(const Settings& settings) {
  return {.law = Law(settings),
          .fighters = settings.count("agents"),
          .travel_cost = settings.number("fire.travel.cost")};
}

/// From the full settings. Random places are left out.
Problem listed_problem(const Settings& settings) {
  Problem problem = rules_of(settings);
  problem.fires = settings.count("fire.count");
  if (problem.travels()) {
    problem.places = Layout(settings, City::of(settings)).positions;
  }
  return problem;
}

bool differs_by_trial(const Problem& listed) { return listed.travels() && listed.places.empty(); }

std::unique_ptr<Solution> solve_aloud(const Problem& problem) {
  constexpr double kQuietBytes = 32 << 20;  // Smaller solves take seconds at most.
  std::atomic<int> tenths_told = 0;
  const auto tell = [&](double share) {
    const auto tenths = static_cast<int>(share * 10);
    if (int told = tenths_told;
        tenths > told && tenths_told.compare_exchange_strong(told, tenths)) {
      log("coordinator", fmt::format("solving: about {}0% done", tenths));
    }
  };
  SolveOptions options;
  if (footprint(problem, 1).peak_bytes > kQuietBytes) {
    log("coordinator", "solving; `muster solve --save FILE` and `load=FILE` do this only once");
    options.progress = tell;
  }
  return solve_exactly(problem, options);
}

/// Remembers the latest solution. That serves every trial of a scenario, unless fires at random
/// places make each one another problem: then a solution lives only as long as its trial's lane.
class Solutions {
 public:
  explicit Solutions(const Settings& settings) : rules_(rules_of(settings)) {}

  void remember_saved(std::string_view saved) {
    std::call_once(saved_once_, [&] { saved_ = saved; });
  }

  std::shared_ptr<const Solution> of(const Situation& situation) {
    const Problem problem = problem_of(rules_.law, rules_.travel_cost, situation);
    const std::shared_ptr<Entry> entry = entry_for(problem);
    const std::scoped_lock lock(entry->solving);
    if (!entry->solution) {
      entry->solution = saved_.empty() ? solve_aloud(problem) : load_solution(problem, saved_);
    }
    return entry->solution;
  }

 private:
  struct Entry {
    std::vector<Cell> places;
    std::size_t fires = 0;
    std::mutex solving;
    std::shared_ptr<const Solution> solution;
  };

  std::shared_ptr<Entry> entry_for(const Problem& problem) {
    const std::scoped_lock lock(mutex_);
    if (!latest_ || latest_->fires != problem.fires ||
        (problem.travels() && latest_->places != problem.places)) {
      latest_ = std::make_shared<Entry>();
      latest_->places = problem.places;
      latest_->fires = problem.fires;
    }
    return latest_;
  }

  Problem rules_;
  std::once_flag saved_once_;
  std::string saved_;
  std::mutex mutex_;
  std::shared_ptr<Entry> latest_;
};

class Optimal : public AllocatingPolicy {
 public:
  Optimal(const Settings& settings, std::shared_ptr<Solutions> solutions, const Seat& seat)
      : AllocatingPolicy(settings), solutions_(std::move(solutions)), lanes_(seat.keys.size()) {
    solutions_->remember_saved(seat.memory);
  }

  void reset(std::size_t lane, const Seat& /*seat*/) override { lanes_[lane] = nullptr; }

  std::string save(std::size_t lane) const override {
    return lanes_[lane] ? lanes_[lane]->save() : std::string();
  }

 private:
  Allocation allocate(std::size_t lane, const Situation& situation) override {
    if (!lanes_[lane]) {
      lanes_[lane] = solutions_->of(situation);
    }
    return lanes_[lane]->allocate(situation);
  }

  std::shared_ptr<Solutions> solutions_;
  std::vector<std::shared_ptr<const Solution>> lanes_;
};

/// The container's own fingerprint covers the shared keys only, and so not the fires.
void check_saved(const Settings& settings, const Problem& problem) {
  try {
    const SavedPolicy saved = decode_saved_policy(settings.file("load"));
    if (saved.policy != kName) {
      return;
    }
    if (differs_by_trial(problem)) {
      throw InputError(
          "with a travel cost, a solution fits one set of places; list fire.positions");
    }
    load_solution(problem, saved.minds[0]);
  } catch (const InputError& error) {
    settings.reject("load", error.what());
  }
}

}  // namespace

PolicySpec optimal_policy() {
  PolicySpec spec =
      teleporting_spec(kName, "The coordinator follows the exact solution of the MDP");
  spec.check = [check_setting = spec.check](const Settings& settings) {
    check_setting(settings);
    require_fixed_fires(settings, kName);
    if (settings.number("fire.travel.fatigue") > 0) {
      settings.reject("fire.travel.fatigue",
                      "the exact solver prices travel by fire.travel.cost alone; set this to 0");
    }
    const Problem problem = listed_problem(settings);
    if (settings.has("load")) {
      check_saved(settings, problem);
    } else {
      require_room(problem, 0, false);
    }
  };
  spec.build = [](const Settings& settings) -> PolicyFactory {
    return [settings, solutions = std::make_shared<Solutions>(settings)](const Seat& seat) {
      return std::make_unique<Optimal>(settings, solutions, seat);
    };
  };
  spec.fingerprint = [](const Settings& settings) {
    return rules_of(settings).rules_fingerprint();
  };
  spec.mind_bytes = [](const Settings& settings) -> std::size_t {
    const Problem problem = listed_problem(settings);
    return differs_by_trial(problem) ? static_cast<std::size_t>(footprint(problem, 1).peak_bytes)
                                     : 0;
  };
  return spec;
}

}  // namespace muster::fire
