#include "model/fire/scoring.h"

#include "model/fire/needs.h"

namespace muster::fire {

namespace {

/// No built-in policy reads its reward. The name of a user's own has a colon.
std::string own_policy(const Settings& settings) {
  const bool own =
      settings.has("command") || settings.has("team") ||
      (settings.text("policy") + settings.text("fire.fallback")).find(':') != std::string::npos;
  return own ? "" : "a policy of your own, or a Python environment";
}

}  // namespace

Scoring::Scoring(const Settings& settings)
    : damage_discount(settings.number("fire.damage_discount")),
      planning_discount(settings.number("fire.discount")),
      travel_charge(settings.flag("fire.travel.charged") ? settings.number("fire.travel.cost") : 0),
      difference_reward(settings.text("fire.reward") == "D") {}

std::vector<Key> scoring_keys() {
  return {
      {.name = "fire.damage_discount",
       .preset = 1.0,
       .help = "Step t counts this to the power t in `damage`; planners follow fire.discount",
       .low = 0,
       .high = 1,
       .shared = true},
      {.name = "fire.travel.charged",
       .kind = Kind::kFlag,
       .preset = true,
       .help = "Whether fire.travel.cost adds to the damage; if not, it only steers the planners",
       .shared = true,
       .needs = above_zero("fire.travel.cost")},
      {.name = "fire.reward",
       .kind = Kind::kChoice,
       .preset = "G",
       .help = "G is minus the step's damage; D is the expected damage that an agent's own action "
               "spares in the next step",
       .choices = {"G", "D"},
       .shared = true,
       .needs = own_policy},
  };
}

}  // namespace muster::fire
