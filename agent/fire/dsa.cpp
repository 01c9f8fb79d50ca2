#include "agent/fire/policies.h"
#include "agent/fire/team/firefighter.h"
#include "agent/fire/team/team_policy.h"

namespace muster::fire {
namespace {

struct DsaModel : TeamModel {
  DsaModel(const Settings& settings, Tuning tuning)
      : TeamModel(settings, tuning), activation(settings.number("fire.activation")) {}

  double activation;
};

/// The distributed stochastic algorithm of Zhang, Wang, Xing and Wittenburg (2005), variant A. In
/// each round a fighter finds its best reply to the others' claims. If that is better than what it
/// does, it changes with a fixed chance, so that neighbours seldom change at once.
class Dsa : public Firefighter {
 public:
  Dsa(const DsaModel& model, const Identity& who)
      : Firefighter(model, who), activation_(model.activation) {}

 private:
  void choose() override {
    if (!should_plan() && is_content_) {
      return;
    }
    Tasks& tasks = this->tasks();
    tasks.list(known_);
    const auto gain = [&](int task) { return tasks.gain(task, tasks.steps(known_.here(), task)); };
    const int own = tasks.find(target());
    float highest = own == kNoTask ? -1 : gain(own);
    int best = highest < 0 ? kNoTask : own;
    for (int task = 0; task < tasks.size(); ++task) {
      if (const float other = gain(task); other > highest) {
        best = task;
        highest = other;
      }
    }
    is_content_ = best == own || own == kNoTask ||
                  Random(key_, purpose("activation"), known_.stamp()).chance(activation_);
    if (is_content_) {
      take(tasks.target(best));
    }
  }

  double activation_;
  bool is_content_ = false;
};

}  // namespace

PolicySpec dsa_policy() {
  PolicySpec spec = team_policy<Dsa, DsaModel>(
      "dsa",
      "Walking fighters change to their best task by chance: the distributed stochastic algorithm",
      {.search = 3, .rivalry = 1.5});
  spec.keys.push_back({.name = "fire.activation",
                       .preset = 0.5,
                       .help = "Chance in each round that a dsa fighter changes to a better task",
                       .low = 0,
                       .high = 1,
                       .shared = true});
  return spec;
}

}  // namespace muster::fire
