#include "world/server/line.h"

#include <stdexcept>

#include "proto/convert_bus.h"

namespace muster {
namespace {

/// More than the repeats that a worker's socket can hold while the network is down.
constexpr std::size_t kRepeatsPerSecond = 2000;
/// A flood of repeats must not make the world send large requests as often.
constexpr std::size_t kResendsPerSecond = 4;

}  // namespace

Line::Heard Line::hear(const std::string& peer, const wire::ToWorld& frame, const Send& send,
                       Seconds now) {
  peer_ = peer;  // It changes when a worker reconnects.
  if (frame.has_hello() && sequence_ == 0) {
    pid_ = frame.hello().pid();
    return Heard::kHello;
  }
  if (frame.has_answer() && open_ && frame.answer().sequence() == sequence_) {
    open_ = false;
    if (sequence_ == kWelcomeSequence) {
      reads_packed_ = frame.answer().packed();
    }
    return Heard::kAnswer;
  }
  if (now - counting_since_ > 1) {
    counting_since_ = now;
    repeats_ = 0;
  }
  if (++repeats_ <= kResendsPerSecond && open_) {
    send(peer_, request_);
  }
  return repeats_ > kRepeatsPerSecond ? Heard::kFlood : Heard::kRepeat;
}

void Line::ask(wire::FromWorld& request, const Send& send) {
  if (request.has_tick() && !reads_packed_) {
    unpack_messages(*request.mutable_tick());
  }
  request.set_sequence(++sequence_);
  if (!request.SerializeToString(&request_)) {
    throw std::runtime_error("one tick for one agent is over 2 GiB; use fewer --lanes");
  }
  open_ = true;
  send(peer_, request_);
}

void Line::tell(const wire::FromWorld& frame, const Send& send) const {
  if (sequence_ > 0) {
    send(peer_, frame.SerializeAsString());
  }
}

}  // namespace muster
