#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>

namespace muster {

/// The latest frames of a running trial, numbered as they come, within a bound on their bytes.
class FrameHistory {
 public:
  explicit FrameHistory(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  void add(std::string frame) {
    bytes_ += frame.size();
    frames_.push_back(std::move(frame));
    while (bytes_ > most_bytes_ && frames_.size() > 1) {
      bytes_ -= frames_.front().size();
      frames_.pop_front();
      ++first_;
    }
  }

  /// The number that the next frame will get.
  std::uint64_t end() const { return first_ + frames_.size(); }

  /// Appends the frames from number `next` on, or from the oldest if that one is gone, until
  /// `bytes` is long enough. Returns the number to go on from.
  std::uint64_t read(std::uint64_t next, std::size_t enough, std::string& bytes) const {
    for (next = std::max(next, first_); next < end() && bytes.size() < enough; ++next) {
      bytes += frames_[next - first_];
    }
    return next;
  }

 private:
  std::size_t most_bytes_;
  std::deque<std::string> frames_;
  std::uint64_t first_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace muster
