#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace muster {

/// Shows on standard error how far a job is and how long it will take: a bar on a terminal, and
/// otherwise a line now and then. A job that ends at once shows nothing.
class Progress {
 public:
  /// `total` is 0 if unknown. `done` is what an earlier run did, which says nothing about speed.
  Progress(std::string label, double total, std::string unit = "trials", double done = 0);
  ~Progress();

  /// Cheap enough for an inner loop, and threads may call it at once. `note` ends the line.
  void update(double done, std::string_view note = {});

 private:
  using Clock = std::chrono::steady_clock;

  std::string describe(double done, double seconds) const;

  std::string label_;
  double total_;
  std::string unit_;
  double head_start_;
  bool terminal_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_;
  std::mutex mutex_;
};

/// What the rest takes, if `done` took `seconds`. Nothing while it is too early to tell.
std::optional<double> seconds_left(double done, double total, double seconds);

/// "0.52 s", "14 s", "3 min 20 s" or "2 h 05 min".
std::string format_duration(double seconds);

}  // namespace muster
