#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "agent/actor.h"
#include "model/scenario/registry.h"
#include "proto/bus.pb.h"

namespace muster {

/// The side of the protocol that plays one slot, as an agent or the coordinator. It is a state
/// machine without sockets or a clock: the caller sends `frame()` at the start, whenever `receive`
/// says so, and again after each second in which nothing arrives.
class Worker {
 public:
  enum class Next : std::uint8_t { kListen, kSend, kExit };

  Worker(const Registry& registry, std::uint64_t ticket, std::uint32_t pid);

  /// Throws if the world refuses this worker. An error of the policy becomes the next frame.
  Next receive(const std::string& bytes);
  const std::string& frame() const { return frame_; }

 private:
  void answer(wire::Answer& answer);
  void prepare(const wire::Welcome& welcome, wire::Answer& answer);
  void play(const wire::Tick& tick, wire::Answer& answer);

  const Registry& registry_;
  wire::FromWorld request_;
  wire::ToWorld reply_;
  std::string frame_;
  std::uint64_t sequence_ = 0;

  wire::Welcome welcome_;
  PolicyFactory factory_;
  std::optional<Actor> actor_;
  Percepts percepts_;
  Replies replies_;
};

}  // namespace muster
