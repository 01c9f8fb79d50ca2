#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/log.h"
#include "proto/endpoint.h"
#include "proto/envelope.h"
#include "proto/event_loop.h"
#include "proto/keys.h"
#include "proto/zmq_frames.h"

namespace muster {

/// The world's one socket. With keys it admits only the agents' and the coordinator's.
class WorldChannel {
 public:
  /// Throws InputError if it cannot listen there. `loop` must outlive it.
  WorldChannel(EventLoop& loop, const Endpoint& endpoint, Keys keys, Logger log);
  ~WorldChannel();

  /// With the port that was picked.
  std::string endpoint() const { return socket_.get(zmq::sockopt::last_endpoint); }

  void send(const std::string& peer, const std::string& bytes);
  /// False if nothing has arrived.
  bool receive(Envelope& envelope);
  /// Answers handshakes, and then waits until something may have arrived, or `until`.
  void wait(Seconds until);

 private:
  void bind(const Endpoint& endpoint);
  void answer_handshakes();
  std::vector<int> descriptors() const;

  EventLoop& loop_;
  Keys keys_;
  Logger complain_;
  zmq::context_t context_;
  zmq::socket_t gatekeeper_;
  zmq::socket_t socket_;
  std::optional<HandshakeMonitor> monitor_;
  std::string socket_file_;
  std::vector<zmq::message_t> frames_;
  Seconds next_look_ = 0;
};

/// Lets this process open a connection to each of `peers`, as far as the system allows. Throws
/// InputError if it does not.
void reserve_descriptors(std::size_t peers);

}  // namespace muster
