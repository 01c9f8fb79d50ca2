#include "coordinator/fire/allocating.h"

#include <algorithm>

#include "model/fire/physics.h"

namespace muster::fire {
namespace {

class AllocatingPolicy : public Policy {
 public:
  AllocatingPolicy(Marshal marshal, std::shared_ptr<const Allocator> allocator)
      : marshal_(std::move(marshal)), allocator_(std::move(allocator)) {}

  void act(const Percepts& percepts, Replies& replies) override {
    const std::size_t width = replies.actions.size() / percepts.size();
    for (std::size_t row = 0; row < percepts.size(); ++row) {
      const State state(percepts.observations[row]);
      situation_.read(state);
      marshal_.give_orders(state, situation_, (*allocator_)(situation_),
                           std::span(replies.actions).subspan(row * width, width));
    }
  }

 private:
  Marshal marshal_;
  std::shared_ptr<const Allocator> allocator_;
  Situation situation_;
};

}  // namespace

Marshal::Marshal(const Settings& settings)
    : distance_matters_(settings.number("fire.travel.cost") > 0 ||
                        settings.number("fire.travel.fatigue") > 0) {}

void Marshal::give_orders(const State& state, const Situation& situation,
                          const Allocation& allocation, std::span<float> orders) {
  moves_ = (distance_matters_ ? reassignment_.shortest(situation, allocation)
                              : reassignment_.any(situation, allocation))
               .shipments;
  std::ranges::sort(moves_, {}, [](const Shipment& s) { return std::pair(s.source, s.sink); });
  next_move_.assign(situation.posts.size(), moves_.size());
  for (std::size_t move = moves_.size(); move-- > 0;) {
    next_move_[moves_[move].source] = move;
  }
  std::size_t next_lone_post = state.fires();
  for (std::size_t slot = 0; slot < state.fighters(); ++slot) {
    const int fire = state.fighter(slot).fire;
    const std::size_t post = fire == kNoFire ? next_lone_post++ : fire;
    std::size_t target = post;
    if (std::size_t& move = next_move_[post]; move < moves_.size() && moves_[move].source == post) {
      target = moves_[move].sink;
      move += --moves_[move].amount == 0 ? 1 : 0;
    }
    order(orders, state, slot, situation.posts[target].cell);
  }
}

PolicyFactory allocating_policy(const Settings& settings, Allocator allocator) {
  return [marshal = Marshal(settings),
          shared = std::make_shared<const Allocator>(std::move(allocator))](const Seat&) {
    return std::make_unique<AllocatingPolicy>(marshal, shared);
  };
}

PolicySpec teleporting_spec(const std::string& name, std::string help) {
  return {.domain = "fire",
          .name = name,
          .help = std::move(help),
          .central = true,
          .prepare = [](Settings& settings) { settings.suggest("fire.setting", "global"); },
          .check =
              [name](const Settings& settings) {
                require_setting(settings, name, {"global", "local"},
                                "teleports its fighters (`dispatcher` lets them walk)");
              }};
}

}  // namespace muster::fire
