#pragma once

#include <optional>

#include "model/bytes.h"
#include "model/mind.h"
#include "world.h"

namespace beacon {

/// Heads for random places until it sees or hears of the beacon. Then it goes there, and tells all.
class Caller : public muster::Mind {
 public:
  Caller(const muster::Settings& settings, const muster::Identity& who)
      : size_(settings.number("beacon.size")), key_(who.key) {}

  void act(const muster::Percept& percept, muster::Reply reply) override {
    const std::span<const float> seen = percept.observation;
    if (seen[2] >= 0) {
      beacon_ = {seen[2], seen[3]};
    } else if (!percept.inbox.empty()) {
      beacon_ = muster::ByteReader(percept.inbox.front().bytes).get<Place>();
    }
    if (beacon_) {
      muster::put(reply.message, *beacon_);
    }
    muster::Random random(key_, muster::purpose("goal"), percept.tick / 10);
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const float goal = beacon_ ? (*beacon_)[axis] : static_cast<float>(random.uniform(0, size_));
      reply.action[axis] = std::clamp(goal - seen[axis], -1.F, 1.F);
    }
  }

 private:
  double size_;
  muster::RandomKey key_;
  std::optional<Place> beacon_;
};

}  // namespace beacon
