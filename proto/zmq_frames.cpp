#include "proto/zmq_frames.h"

#include <malloc.h>

#include "base/limits.h"
#include "model/bytes.h"

namespace muster {

// These use the C calls, which report a signal with EINTR where cppzmq throws.

void send_in_frames(zmq::socket_t& socket, std::string_view bytes) {
  bool more = true;
  while (more) {
    const std::string_view frame = bytes.substr(0, limits::kFrameBytes);
    const int flags = ZMQ_DONTWAIT | (frame.size() < bytes.size() ? ZMQ_SNDMORE : 0);
    if (zmq_send(socket.handle(), frame.data(), frame.size(), flags) >= 0) {
      bytes.remove_prefix(frame.size());
      more = !bytes.empty();
    } else {
      more = zmq_errno() == EINTR;
    }
  }
}

bool receive_frames(zmq::socket_t& socket, std::vector<zmq::message_t>& frames,
                    zmq::recv_flags flags) {
  frames.clear();
  zmq::message_t frame;
  while (frames.empty() || frames.back().more()) {
    if (zmq_msg_recv(frame.handle(), socket.handle(), static_cast<int>(flags)) >= 0) {
      frames.emplace_back().swap(frame);
    } else if (zmq_errno() != EINTR && zmq_errno() != EAGAIN) {
      throw zmq::error_t();
    } else if (frames.empty()) {
      return false;
    }
  }
  return true;
}

void reuse_frame_memory() {
  constexpr int kLargestHeapBlock = 32 << 20;  // The most that glibc allows.
  mallopt(M_MMAP_THRESHOLD, kLargestHeapBlock);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestHeapBlock);
}

HandshakeMonitor::HandshakeMonitor(zmq::context_t& context, zmq::socket_t& socket, int events)
    : socket_(socket), events_(context, zmq::socket_type::pair) {
  constexpr const char* kAddress = "inproc://handshakes";
  if (zmq_socket_monitor(socket.handle(), kAddress, events) != 0) {
    throw zmq::error_t();
  }
  // ZeroMQ's own thread would block on a full queue.
  events_.set(zmq::sockopt::rcvhwm, 0);
  events_.connect(kAddress);
}

std::optional<HandshakeMonitor::Event> HandshakeMonitor::next() {
  std::vector<zmq::message_t> frames;
  if (!receive_frames(events_, frames)) {
    return std::nullopt;
  }
  ByteReader reader(frames.front().to_string_view());
  return Event{reader.get<std::uint16_t>(), reader.get<std::int32_t>()};
}

}  // namespace muster
