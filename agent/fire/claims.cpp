#include "agent/fire/policies.h"
#include "agent/fire/team/firefighter.h"
#include "agent/fire/team/team_policy.h"

namespace muster::fire {
namespace {

/// Each fighter plans for its neighbourhood, and does its own part.
class Claims : public Firefighter {
 public:
  using Firefighter::Firefighter;

 private:
  void choose() override {
    if (should_plan()) {
      take(plan_with_neighbours());
    }
  }
};

}  // namespace

PolicySpec claims_policy() {
  return team_policy<Claims>(
      "claims", "Walking fighters relay sightings and claims, and plan for their neighbourhood",
      kClaimsTuning);
}

}  // namespace muster::fire
