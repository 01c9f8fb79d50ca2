#include <algorithm>

#include "agent/fire/policies.h"
#include "agent/fire/team/firefighter.h"
#include "agent/fire/team/team_policy.h"

namespace muster::fire {
namespace {

struct CbbaModel : TeamModel {
  CbbaModel(const Settings& settings, Tuning tuning)
      : TeamModel(settings, tuning), longest_bundle(settings.count("fire.bundle")) {}

  std::size_t longest_bundle;
};

/// The consensus-based bundle algorithm of Choi, Brunet and How (2009), with its time-discounted
/// score. A fire is a row of tasks, one for each place in its crew. A score falls with the time of
/// arrival, so that time serves as the bid: the earliest wins, and of equals the lower slot.
///
/// Consensus: the freshest bundle of each fighter is relayed, and the winning bids follow from
/// those. Bundle building: a fighter adds the best task that it can win, again and again. It builds
/// anew in each round, which releases a task on which it is outbid and all that came after.
class Cbba : public Firefighter {
 public:
  Cbba(const CbbaModel& model, const Identity& who)
      : Firefighter(model, who), longest_bundle_(model.longest_bundle) {}

 private:
  struct Bid {
    int task = kNoTask;
    int delay = 0;
    float score = -1;
  };

  void choose() override {
    Tasks& tasks = this->tasks();
    tasks.list(known_);
    Route& bundle = known_.own().route;
    Bid bid = best_bid(tasks, {}, known_.here(), 0);
    take(tasks.target(bid.task));
    bundle.size = std::min(bundle.size, 1U);
    while (bid.task != kNoTask && bundle.size < longest_bundle_) {
      // A fire takes about two horizons to put out, and a square no time to see.
      const int stay = tasks.target(bid.task).is_fire() ? static_cast<int>(2 * model_.horizon) : 0;
      bid = best_bid(tasks, bundle.all(), tasks.goal(bid.task), bid.delay + stay);
      if (bid.task != kNoTask) {
        bundle.add({tasks.target(bid.task), known_.tick() + bid.delay});
      }
    }
  }

  /// For one who is free at `from` in `after` steps.
  Bid best_bid(Tasks& tasks, std::span<const Stop> bundle, Cell from, int after) const {
    Bid best;
    for (int task = 0; task < tasks.size(); ++task) {
      if (std::ranges::find(bundle, tasks.target(task), &Stop::target) == bundle.end()) {
        const int delay = after + tasks.steps(from, task);
        const float score = tasks.gain(task, delay, higher_bids(tasks, task, delay));
        if (score > best.score ||
            (score == best.score && tasks.target(task).id < tasks.target(best.task).id &&
             score >= 0)) {
          best = {task, delay, score};
        }
      }
    }
    return best;
  }

  /// Those who hold the places in the crew that this fighter cannot win.
  Arrivals higher_bids(const Tasks& tasks, int task, int delay) const {
    const Claim& own = known_.own();
    const bool is_there =
        tasks.target(task) == target() && own.route.stops[0].arrival < known_.tick();
    const std::pair bid(is_there ? -1 : delay, own.id);
    Arrivals ahead;
    for (int left = tasks.strangers(task); left > 0; --left) {
      tasks.count_in(ahead, 0);
    }
    for (const Tasks::Rival& rival : tasks.rivals()) {
      if (rival.task == task && std::pair(rival.delay, rival.slot) < bid) {
        tasks.count_in(ahead, rival.delay);
      }
    }
    return ahead;
  }

  std::size_t longest_bundle_;
};

}  // namespace

PolicySpec cbba_policy() {
  PolicySpec spec = team_policy<Cbba, CbbaModel>(
      "cbba", "Walking fighters bid for bundles of tasks: the consensus-based bundle algorithm",
      {.search = 3, .rivalry = 1.5});
  spec.keys.push_back({.name = "fire.bundle",
                       .kind = Kind::kInteger,
                       .preset = 2,
                       .help = "The most tasks that a cbba fighter bids for at once",
                       .low = 1,
                       .high = Route::kLongest,
                       .shared = true});
  return spec;
}

}  // namespace muster::fire
