#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/endpoint.h"
#include "proto/keys.h"
#include "proto/zmq_frames.h"

namespace muster {

/// A host's or a worker's connection to the world. It connects, and reconnects, in the background.
class ClientChannel {
 public:
  /// With `watch_handshakes`, `receive` throws when the world does not accept the keys.
  ClientChannel(const Endpoint& endpoint, const Keys& keys, bool watch_handshakes);

  void send(const std::string& bytes) { send_in_frames(socket_, bytes); }
  /// False if nothing has arrived. When it returns that, `descriptors` will signal what comes next.
  bool receive(std::string& bytes);
  /// The same, but it waits up to a second.
  bool await(std::string& bytes) { return take(bytes, zmq::recv_flags::none); }

  std::vector<int> descriptors() const;

 private:
  bool take(std::string& bytes, zmq::recv_flags flags);
  void check_handshakes();
  /// A tunnel to a world that is down accepts a connection and closes it, as a world does to a
  /// wrong key. A plain connection tells them apart by the next failure: only a world greets it.
  void start_probe();
  bool probe_was_greeted();

  Endpoint endpoint_;
  bool ipv6_;
  zmq::context_t context_;
  zmq::socket_t socket_;
  std::optional<HandshakeMonitor> monitor_;
  zmq::socket_t probe_;
  std::vector<zmq::message_t> frames_;
  std::size_t failed_handshakes_ = 0;
};

}  // namespace muster
