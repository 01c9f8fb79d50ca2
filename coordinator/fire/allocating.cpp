#include "coordinator/fire/allocating.h"

#include <algorithm>

#include "model/fire/physics.h"

namespace muster::fire {
namespace {

class SharedAllocator : public AllocatingPolicy {
 public:
  SharedAllocator(const Settings& settings, std::shared_ptr<const Allocator> allocator)
      : AllocatingPolicy(settings), allocator_(std::move(allocator)) {}

 private:
  Allocation allocate(std::size_t /*lane*/, const Situation& situation) override {
    return (*allocator_)(situation);
  }

  std::shared_ptr<const Allocator> allocator_;
};

}  // namespace

AllocatingPolicy::AllocatingPolicy(const Settings& settings)
    : distance_matters_(settings.number("fire.travel.cost") > 0 ||
                        settings.number("fire.travel.fatigue") > 0),
      scouts_(settings.count("fire.scouts")) {}

void AllocatingPolicy::act(const Percepts& percepts, Replies& replies) {
  const std::size_t width = replies.actions.size() / percepts.size();
  for (std::size_t row = 0; row < percepts.size(); ++row) {
    const State state(percepts.observations[row]);
    situation_.read(state, scouts_);
    give_orders(state, allocate(percepts.lanes[row], situation_),
                std::span(replies.actions).subspan(row * width, width));
  }
}

void AllocatingPolicy::give_orders(const State& state, const Allocation& allocation,
                                   std::span<float> orders) {
  moves_ = (distance_matters_ ? reassignment_.shortest(situation_, allocation)
                              : reassignment_.any(situation_, allocation))
               .shipments;
  std::ranges::sort(moves_, {}, [](const Shipment& s) { return std::pair(s.source, s.sink); });
  next_move_.assign(situation_.posts.size(), moves_.size());
  for (std::size_t move = moves_.size(); move-- > 0;) {
    next_move_[moves_[move].source] = move;
  }
  for (std::size_t slot = scouts_; slot < state.fighters(); ++slot) {
    const std::size_t post = situation_.post_of_fighter[slot - scouts_];
    std::size_t target = post;
    if (std::size_t& move = next_move_[post]; move < moves_.size() && moves_[move].source == post) {
      target = moves_[move].sink;
      --moves_[move].amount;
      if (moves_[move].amount == 0) {
        ++move;
      }
    }
    order(orders, state, slot, situation_.posts[target].cell);
  }
}

PolicyFactory allocating_policy(const Settings& settings, Allocator allocator) {
  return [settings, shared = std::make_shared<const Allocator>(std::move(allocator))](const Seat&) {
    return std::make_unique<SharedAllocator>(settings, shared);
  };
}

PolicySpec teleporting_spec(const std::string& name, std::string help) {
  return {.domain = "fire",
          .name = name,
          .help = std::move(help),
          .central = true,
          .defaults = {{"fire.setting", "global"}},
          .check = [name](const Settings& settings) {
            require_setting(settings, name, {"global", "local"},
                            "teleports its fighters (`dispatcher` lets them walk)");
          }};
}

}  // namespace muster::fire
