#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace muster {

/// A private two-way stream between a parent and a child. Each message goes with its length.
class Link {
 public:
  /// A new pair of ends. Give the far one to the child, and then close it.
  Link();
  /// The child's side of a link, which it inherited.
  explicit Link(int descriptor) : near_(descriptor) {}
  ~Link();
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  int descriptor() const { return near_; }
  int far_end() const { return far_; }
  void close_far_end();
  /// Lets the other side read the end of the stream.
  void hang_up() const;

  /// Queues a message. What `flush` cannot deliver, because the other side is gone, is dropped.
  void queue(std::string_view message);
  void flush();

  /// Reads what has arrived, waiting for some if `wait`. False at the end of the stream.
  bool fill(bool wait);
  /// The next whole message that has been read. It is valid until the next `fill`.
  std::optional<std::string_view> next();
  /// Waits for one message. Throws at the end of the stream.
  std::string await();
  /// All the bytes up to the end of the stream, for a child that sends no messages.
  std::string read_to_end();

 private:
  int near_ = -1;
  int far_ = -1;
  std::string outgoing_;
  std::string incoming_;
  std::size_t consumed_ = 0;
};

}  // namespace muster
