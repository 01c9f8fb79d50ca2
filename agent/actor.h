#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/policy.h"

namespace muster {

/// What a policy can do besides `act`.
struct Abilities {
  bool talks = false;
  bool resets = false;
};

/// Asks a policy that is made for this purpose alone, with one lane.
Abilities abilities_of(const PolicyFactory& factory, std::size_t slot, std::string_view memory);

/// Plays one slot for one batch, in a process of its own or not. In each lane it obeys an order if
/// there is one, does nothing if it has crashed, and otherwise asks its policy, which it makes when
/// it is first needed.
class Actor {
 public:
  /// `factory` and `memory` must outlive it.
  Actor(const PolicyFactory& factory, std::size_t slot, std::vector<RandomKey> keys,
        std::string_view memory, std::size_t reply_size)
      : factory_(&factory),
        slot_(slot),
        keys_(std::move(keys)),
        memory_(memory),
        reply_size_(reply_size) {}

  void talk(const Percepts& percepts, Replies& replies);
  void act(const Percepts& percepts, Replies& replies);
  std::string save(std::size_t lane) { return policy().save(lane); }
  /// Loses its minds, as a process that dies does.
  void forget() { policy_.reset(); }

 private:
  using Call = void (Policy::*)(const Percepts&, Replies&);

  Policy& policy();
  void play(Call call, const Percepts& percepts, Replies& replies);
  /// Calls the policy, once it has a fresh mind in each of these lanes that has crashed.
  void ask(Call call, const Percepts& percepts, Replies& replies);

  const PolicyFactory* factory_;
  std::size_t slot_;
  std::vector<RandomKey> keys_;
  std::string_view memory_;
  std::size_t reply_size_;
  std::unique_ptr<Policy> policy_;
  std::vector<bool> crashed_;  ///< By lane: its mind is from before a crash. Empty until one.
};

}  // namespace muster
