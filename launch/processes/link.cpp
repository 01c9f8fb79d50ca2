#include "launch/processes/link.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>
#include <utility>

#include "model/bytes.h"

namespace muster {
namespace {

constexpr std::size_t kBlockBytes = 1 << 16;

}  // namespace

Link::Link() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a link to a process");
  }
  near_ = ends[0];
  far_ = ends[1];
}

Link::~Link() {
  close_far_end();
  close(near_);
}

void Link::close_far_end() {
  if (far_ >= 0) {
    close(std::exchange(far_, -1));
  }
}

void Link::hang_up() const { shutdown(near_, SHUT_WR); }

void Link::queue(std::string_view message) {
  put_all(outgoing_, message);
  if (outgoing_.size() >= kBlockBytes) {
    flush();
  }
}

void Link::flush() {
  for (std::string_view rest = outgoing_; !rest.empty();) {
    const ssize_t sent = send(near_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      rest.remove_prefix(sent);
    } else if (errno != EINTR) {
      break;
    }
  }
  outgoing_.clear();
}

bool Link::fill(bool wait) {
  incoming_.erase(0, std::exchange(consumed_, 0));
  pollfd readable{.fd = near_, .events = POLLIN};
  if (poll(&readable, 1, wait ? -1 : 0) <= 0) {
    return true;
  }
  std::array<char, kBlockBytes> block;
  const ssize_t count = read(near_, block.data(), block.size());
  if (count > 0) {
    incoming_.append(block.data(), count);
  }
  return count > 0 || (count < 0 && errno == EINTR);
}

std::optional<std::string_view> Link::next() {
  const std::string_view rest = std::string_view(incoming_).substr(consumed_);
  ByteReader reader(rest);
  const auto size = reader.get<std::uint32_t>();
  if (!reader.ok() || reader.remaining() < size) {
    return std::nullopt;
  }
  consumed_ += sizeof size + size;
  return rest.substr(sizeof size, size);
}

std::string Link::await() {
  do {
    if (const std::optional<std::string_view> message = next()) {
      return std::string(*message);
    }
  } while (fill(true));
  throw std::runtime_error("the launcher has gone");
}

std::string Link::read_to_end() {
  while (fill(true)) {
  }
  return std::exchange(incoming_, {});
}

}  // namespace muster
