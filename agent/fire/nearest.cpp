#include "agent/fire/policies.h"
#include "agent/fire/team/firefighter.h"
#include "agent/fire/team/team_policy.h"

namespace muster::fire {
namespace {

/// Goes to the nearest fire that it knows, whoever else does. It searches when that is worth more.
class Nearest : public Firefighter {
 public:
  using Firefighter::Firefighter;

 private:
  void choose() override {
    if (!should_plan()) {
      return;
    }
    Tasks& tasks = this->tasks();
    tasks.list(known_);
    int fire = kNoTask;
    int square = kNoTask;
    int fewest_steps = 0;
    float best_search = -1;
    for (int task = 0; task < tasks.size(); ++task) {
      const int steps = tasks.steps(known_.here(), task);
      if (!tasks.target(task).is_fire()) {
        const float gain = tasks.gain(task, steps);
        square = gain > best_search ? task : square;
        best_search = std::max(gain, best_search);
      } else if (fire == kNoTask || steps < fewest_steps ||
                 (steps == fewest_steps && tasks.target(task) == target())) {
        fire = task;
        fewest_steps = steps;
      }
    }
    const bool fights = fire != kNoTask && tasks.gain(fire, fewest_steps) >= best_search;
    take(tasks.target(fights ? fire : square));
  }
};

}  // namespace

PolicySpec nearest_policy() {
  return team_policy<Nearest>("nearest",
                              "Walking fighters go to the nearest fire that they know of",
                              {.search = 1.5, .rivalry = 1.5});
}

}  // namespace muster::fire
