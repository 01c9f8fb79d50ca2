#pragma once

#include <cstdint>
#include <string>

#include "proto/bus.pb.h"
#include "proto/envelope.h"

namespace muster {

/// The world's conversation with one worker process. At most one request is open, so nothing
/// queues up, and only the answer with that request's number is ever taken.
class Line {
 public:
  enum class Heard : std::uint8_t { kHello, kAnswer, kRepeat, kFlood };

  /// The first request to each process is its welcome.
  static constexpr std::uint64_t kWelcomeSequence = 1;

  /// Sorts a hello or an answer. A repeat means that our request may be lost, so it goes again.
  Heard hear(const std::string& peer, const wire::ToWorld& frame, const Send& send, Seconds now);
  void ask(wire::FromWorld& request, const Send& send);
  /// Sends what takes no answer, if the worker has said hello.
  void tell(const wire::FromWorld& frame, const Send& send) const;

  /// Whether the worker is there and has answered everything.
  bool idle() const { return sequence_ > 0 && !open_; }
  bool is_with(const std::string& peer) const { return sequence_ > 0 && peer_ == peer; }
  std::uint32_t pid() const { return pid_; }

 private:
  std::string peer_;
  std::uint32_t pid_ = 0;
  std::uint64_t sequence_ = 0;
  std::string request_;
  bool open_ = false;
  bool reads_packed_ = false;
  Seconds counting_since_ = 0;
  std::size_t repeats_ = 0;
};

}  // namespace muster
