#include "proto/client_channel.h"

#include <fmt/format.h>

#include "base/error.h"

namespace muster {
namespace {

constexpr int kPatienceMs = 1000;
constexpr int kLingerMs = 200;
/// TCP waits twice as long after each loss, so after a long cut a fresh connection is far quicker.
/// Together these two stay within `kReconnectSeconds`.
constexpr int kUnacknowledgedMs = 3000;
constexpr int kConnectMs = 2000;
/// A world that dies in a handshake looks like a wrong key, but not this often in a row.
constexpr std::size_t kMostFailedHandshakes = 8;

}  // namespace

ClientChannel::ClientChannel(const Endpoint& endpoint, const Keys& keys, bool watch_handshakes)
    : endpoint_(endpoint),
      ipv6_(endpoint.needs_ipv6()),
      socket_(context_, zmq::socket_type::dealer) {
  socket_.set(zmq::sockopt::linger, kLingerMs);
  socket_.set(zmq::sockopt::rcvtimeo, kPatienceMs);
  socket_.set(zmq::sockopt::ipv6, ipv6_);
  socket_.set(zmq::sockopt::tcp_maxrt, kUnacknowledgedMs);
  socket_.set(zmq::sockopt::connect_timeout, kConnectMs);
  if (!keys.secret.empty()) {
    socket_.set(zmq::sockopt::curve_serverkey, keys.world);
    socket_.set(zmq::sockopt::curve_publickey, public_key_of(keys.secret));
    socket_.set(zmq::sockopt::curve_secretkey, keys.secret);
  }
  if (watch_handshakes) {
    monitor_.emplace(context_, socket_,
                     ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH |
                         ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
                         ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL);
  }
  try {
    socket_.connect(endpoint_.text());
  } catch (const zmq::error_t& error) {
    throw InputError(fmt::format("cannot connect to {}: {}", endpoint_.text(), error.what()));
  }
}

bool ClientChannel::receive(std::string& bytes) {
  check_handshakes();
  return take(bytes, zmq::recv_flags::dontwait);
}

bool ClientChannel::take(std::string& bytes, zmq::recv_flags flags) {
  if (!receive_frames(socket_, frames_, flags)) {
    return false;
  }
  bytes.clear();
  for (const zmq::message_t& frame : frames_) {
    bytes += frame.to_string_view();
  }
  return true;
}

void ClientChannel::check_handshakes() {
  while (const auto event = monitor_ ? monitor_->next() : std::nullopt) {
    const bool dropped = event->kind == ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL;
    failed_handshakes_ = dropped && probe_was_greeted() ? failed_handshakes_ + 1 : 0;
    probe_.close();
    if (dropped && failed_handshakes_ < kMostFailedHandshakes) {
      start_probe();
    } else if (event->kind != ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
      throw std::runtime_error(fmt::format(
          "the world at {} does not accept this key; both sides need --keys from one `muster keys`",
          endpoint_.text()));
    }
  }
}

void ClientChannel::start_probe() {
  probe_ = zmq::socket_t(context_, zmq::socket_type::stream);
  probe_.set(zmq::sockopt::linger, 0);
  probe_.set(zmq::sockopt::ipv6, ipv6_);
  probe_.connect(endpoint_.text());
}

bool ClientChannel::probe_was_greeted() {
  // The first message tells of the connection. The second holds bytes, or is empty at its end.
  const auto next = [&] { return receive_frames(probe_, frames_); };
  const bool connected = probe_ && next();
  return connected && next() && !frames_.back().empty();
}

std::vector<int> ClientChannel::descriptors() const {
  std::vector<int> descriptors{socket_.get(zmq::sockopt::fd)};
  if (monitor_) {
    descriptors.push_back(monitor_->descriptor());
  }
  return descriptors;
}

}  // namespace muster
