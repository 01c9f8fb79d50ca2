#include "agent/fire/policies.h"
#include "agent/fire/scout.h"

namespace muster::fire {
namespace {

class Claims : public Mind {
 public:
  Claims(const ScoutPlan& plan, const Identity& who) : scout_(plan, who) {}

  void act(const Percept& percept, Reply reply) override {
    scout_.see(percept);
    for (const Message& message : percept.inbox) {
      scout_.intelligence().hear(message);
    }
    const Aim next = scout_.stands_firm() ? scout_.claim().aim : scout_.choose();
    aim(reply.action, scout_.here(), scout_.pursue(next));
    scout_.intelligence().tell(reply.message);
  }

 private:
  Scout scout_;
};

}  // namespace

PolicySpec claims_policy() {
  return {.domain = "fire",
          .name = "claims",
          .help = "Walking fighters relay sightings and claims, and share out the unseen streets",
          .keys = {StreetPlan::horizon_key()},
          .defaults = {{"fire.setting", "walking"}},
          .check = requires_walking("claims"),
          .build = build_minds<Claims, ScoutPlan>};
}

}  // namespace muster::fire
