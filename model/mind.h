#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "model/policy.h"

namespace muster {

/// One agent, or the coordinator, in one trial.
class Mind {
 public:
  virtual ~Mind() = default;
  virtual void act(const Percept& percept, Reply reply) = 0;
  virtual std::string save() const { return {}; }
};

/// A mind that takes part in every round of a tick, when `radio.rounds` is above 1.
class TalkingMind : public Mind {
 public:
  /// Each round but the last, which is `act`. What it sends arrives in the next round.
  virtual void talk(const Percept& percept, Reply reply) = 0;
};

/// Who a mind is. `memory` is valid during construction only.
struct Identity {
  std::size_t slot = 0;
  RandomKey key = 0;
  std::string_view memory;
};

/// A policy with a separate mind in each lane.
PolicyFactory mind_per_lane(std::function<std::unique_ptr<Mind>(const Identity&)> make);

/// A `PolicySpec::build` for minds made as `Type(shared, identity)`, where `const Shared& shared`
/// is made once from the settings and outlives them.
template <class Type, class Shared = Settings>
PolicyFactory build_minds(const Settings& settings) {
  return mind_per_lane([shared = std::make_shared<const Shared>(settings)](const Identity& who) {
    return std::make_unique<Type>(*shared, who);
  });
}

}  // namespace muster
