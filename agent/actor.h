#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/policy.h"

namespace muster {

/// Plays one slot for one batch, in a process of its own or not: it obeys orders when there are
/// any, and otherwise asks its policy, which it makes when it is first needed.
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

  void act(const Percepts& percepts, Replies& replies);
  std::string save(std::size_t lane) { return policy().save(lane); }
  /// Loses its minds, as a process that dies does.
  void forget() { policy_.reset(); }

 private:
  Policy& policy();

  const PolicyFactory* factory_;
  std::size_t slot_;
  std::vector<RandomKey> keys_;
  std::string_view memory_;
  std::size_t reply_size_;
  std::unique_ptr<Policy> policy_;
};

}  // namespace muster
