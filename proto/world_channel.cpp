#include "proto/world_channel.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <filesystem>
#include <span>

#include "base/error.h"
#include "base/limits.h"
#include "base/machine.h"

namespace muster {
namespace {

constexpr int kLingerMs = 200;
constexpr Seconds kLongestBlindSpell = 0.02;

/// ZeroMQ deletes whatever is at a socket's path, be it a user's file or another world's socket.
void refuse_to_steal(const std::string& path) {
  if (!std::filesystem::exists(path)) {
    return;
  }
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  const bool abandoned =
      connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
      errno == ECONNREFUSED && std::filesystem::is_socket(path);
  close(probe);
  if (!abandoned) {
    throw InputError(fmt::format("cannot listen at ipc://{}: that path is in use", path));
  }
}

/// ZeroMQ's own threads do the encrypting, which takes about as long as the rest of the world's
/// tick.
int count_io_threads(const Keys& keys) {
  constexpr std::size_t kMost = 4;
  return keys.secret.empty() ? 1 : static_cast<int>(std::min(available_cores(), kMost));
}

/// BBR spreads each frame over a round trip, which the lock step then waits for. Connections
/// inherit the listening socket's congestion control, and Linux lets anyone choose Reno.
void avoid_pacing(int listener) {
  constexpr std::string_view kReno = "reno";
  std::array<char, 16> name{};
  socklen_t size = name.size() - 1;
  getsockopt(listener, IPPROTO_TCP, TCP_CONGESTION, name.data(), &size);
  if (std::string_view(name.data()).starts_with("bbr")) {
    setsockopt(listener, IPPROTO_TCP, TCP_CONGESTION, kReno.data(), kReno.size());
  }
}

}  // namespace

WorldChannel::WorldChannel(EventLoop& loop, const Endpoint& endpoint, Keys keys, Logger log)
    : loop_(loop),
      keys_(std::move(keys)),
      complain_(without_repeats(std::move(log))),
      context_(count_io_threads(keys_)),
      socket_(context_, zmq::socket_type::router) {
  socket_.set(zmq::sockopt::linger, kLingerMs);
  socket_.set(zmq::sockopt::backlog, static_cast<int>(2 * limits::kAgentProcesses));
  // A frame over this vanishes without a trace, so it lies well above the limit that we report.
  socket_.set(zmq::sockopt::maxmsgsize, static_cast<std::int64_t>(4 * limits::kFrameBytes));
  socket_.set(zmq::sockopt::ipv6, endpoint.needs_ipv6());
  // A peer that reconnected during a cut has left its old connection open on this side.
  socket_.set(zmq::sockopt::tcp_keepalive, 1);
  if (!keys_.secret.empty()) {
    // Without a gatekeeper bound first, CURVE admits any client.
    gatekeeper_ = zmq::socket_t(context_, zmq::socket_type::rep);
    gatekeeper_.set(zmq::sockopt::linger, 0);
    gatekeeper_.bind("inproc://zeromq.zap.01");
    socket_.set(zmq::sockopt::curve_server, true);
    socket_.set(zmq::sockopt::curve_secretkey, keys_.secret);
    monitor_.emplace(context_, socket_, ZMQ_EVENT_LISTENING | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL);
  } else if (endpoint.path.empty()) {
    throw std::logic_error("a tcp endpoint needs keys");
  }
  bind(endpoint);
  if (const auto listening = monitor_ ? monitor_->next() : std::nullopt) {
    avoid_pacing(listening->value);
  }
  for (const int descriptor : descriptors()) {
    loop_.watch(descriptor);
  }
}

WorldChannel::~WorldChannel() {
  for (const int descriptor : descriptors()) {
    loop_.forget(descriptor);
  }
  if (!socket_file_.empty()) {
    unlink(socket_file_.c_str());
  }
}

std::vector<int> WorldChannel::descriptors() const {
  if (!monitor_) {
    return {socket_.get(zmq::sockopt::fd)};
  }
  return {socket_.get(zmq::sockopt::fd), gatekeeper_.get(zmq::sockopt::fd), monitor_->descriptor()};
}

void WorldChannel::bind(const Endpoint& endpoint) {
  refuse_to_steal(endpoint.path);
  try {
    socket_.bind(endpoint.text());
  } catch (const zmq::error_t& error) {
    const bool foreign = error.num() == ENODEV || error.num() == EADDRNOTAVAIL;
    const char* cause = error.num() == EADDRINUSE ? "another program is using that port"
                        : foreign                 ? "that is not an address of this machine"
                                                  : error.what();
    throw InputError(fmt::format("cannot listen at {}: {}", endpoint.text(), cause));
  }
  socket_file_ = endpoint.path;
}

void WorldChannel::send(const std::string& peer, const std::string& bytes) {
  while (zmq_send(socket_.handle(), peer.data(), peer.size(), ZMQ_SNDMORE | ZMQ_DONTWAIT) < 0) {
    if (zmq_errno() != EINTR) {
      return;
    }
  }
  send_in_frames(socket_, bytes);
}

bool WorldChannel::receive(Envelope& envelope) {
  if (!receive_frames(socket_, frames_)) {
    return false;
  }
  envelope.peer = frames_[0].to_string_view();
  envelope.role = Role::kAny;
  if (monitor_) {
    const char* user = zmq_msg_gets(frames_[1].handle(), "User-Id");
    if (user == nullptr) {
      return false;
    }
    envelope.role = user == std::string_view("coordinator") ? Role::kCoordinator : Role::kAgent;
  }
  envelope.bytes.clear();
  envelope.oversized = false;
  for (const zmq::message_t& frame : std::span(frames_).subspan(1)) {
    envelope.oversized = envelope.oversized || frame.size() > limits::kFrameBytes;
    if (!envelope.oversized) {
      envelope.bytes += frame.to_string_view();
    }
  }
  return true;
}

void WorldChannel::answer_handshakes() {
  // The request and the reply are those of ZeroMQ's RFC 27.
  constexpr std::size_t kAddress = 3;
  constexpr std::size_t kClientKey = 6;
  while (receive_frames(gatekeeper_, frames_)) {
    std::array<char, 41> key{};
    zmq_z85_encode(key.data(), frames_.at(kClientKey).data<std::uint8_t>(), 32);
    const std::string user = key.data() == keys_.agent         ? "agent"
                             : key.data() == keys_.coordinator ? "coordinator"
                                                               : "";
    if (user.empty()) {
      complain_(fmt::format("refused {}: its key is not one of this world's",
                            frames_[kAddress].to_string_view()));
    }
    for (const std::string& part : std::initializer_list<std::string>{
             "1.0", frames_[1].to_string(), user.empty() ? "400" : "200", "", user}) {
      gatekeeper_.send(zmq::buffer(part), zmq::send_flags::sndmore);
    }
    gatekeeper_.send(zmq::message_t(), zmq::send_flags::none);
  }
  while (monitor_->next()) {
    complain_("refused a peer that has no key, or the key of another world");
  }
}

void WorldChannel::wait(Seconds until) {
  if (monitor_) {
    answer_handshakes();
  }
  // The descriptor signals changes, not states, and any send may have used up the signal.
  int events = 0;
  std::size_t size = sizeof events;
  const bool empty = zmq_getsockopt(socket_.handle(), ZMQ_EVENTS, &events, &size) == 0 &&
                     (events & ZMQ_POLLIN) == 0;
  // A world that is never idle must still notice Ctrl-C.
  if (empty || loop_.now() >= next_look_) {
    loop_.wait(empty ? until : 0);
    next_look_ = loop_.now() + kLongestBlindSpell;
  }
}

void reserve_descriptors(std::size_t peers) {
  constexpr std::size_t kOwnUse = 32;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (limit.rlim_max < peers + kOwnUse) {
    throw InputError(fmt::format(
        "{} processes need {} open files, and the limit (ulimit -n) is {}; raise it, or use "
        "--mode in-process",
        peers, peers + kOwnUse, limit.rlim_max));
  }
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace muster
