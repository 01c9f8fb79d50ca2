#include "agent/actor.h"

namespace muster {

Policy& Actor::policy() {
  if (!policy_) {
    policy_ = (*factory_)({slot_, keys_, memory_});
  }
  return *policy_;
}

void Actor::act(const Percepts& percepts, Replies& replies) {
  replies.reset(percepts.size() * reply_size_);
  if (percepts.orders.empty()) {
    policy().act(percepts, replies);
  } else {
    replies.actions = percepts.orders;
  }
}

}  // namespace muster
