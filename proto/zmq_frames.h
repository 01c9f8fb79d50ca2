#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <zmq.hpp>

// What both ends of the channel do with a ZeroMQ socket.
namespace muster {

/// Sends one message, as several frames if it is over the frame limit. It never waits.
void send_in_frames(zmq::socket_t& socket, std::string_view bytes);

/// Replaces `frames` with the next message's. False if there is none, or a signal came first.
bool receive_frames(zmq::socket_t& socket, std::vector<zmq::message_t>& frames,
                    zmq::recv_flags flags = zmq::recv_flags::dontwait);

/// Tells how a socket's handshakes end.
class HandshakeMonitor {
 public:
  HandshakeMonitor(zmq::context_t& context, zmq::socket_t& socket, int events);
  ~HandshakeMonitor() { zmq_socket_monitor(socket_.handle(), nullptr, 0); }
  struct Event {
    int kind = 0;  ///< A ZMQ_EVENT_ number.
    int value = 0;
  };
  /// Nothing if there is none for now.
  std::optional<Event> next();
  int descriptor() const { return events_.get(zmq::sockopt::fd); }

 private:
  zmq::socket_t& socket_;
  zmq::socket_t events_;
};

/// Has the process keep the memory of large frames for the next ones. By default glibc hands it
/// back to the kernel, and every tick then pays for its pages anew.
void reuse_frame_memory();

}  // namespace muster
