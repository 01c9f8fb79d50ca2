#include "results/text/progress.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/log.h"

namespace muster {
namespace {

using namespace std::chrono_literals;

constexpr const char* kEraseLine = "\r\x1b[K";

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string bar(double share) {
  constexpr std::size_t kWidth = 20;
  const auto filled = static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * kWidth);
  return fmt::format("[{}{}] ", std::string(filled, '#'), std::string(kWidth - filled, '.'));
}

}  // namespace

Progress::Progress(std::string label, double total, std::string unit, double done)
    : label_(std::move(label)),
      total_(total),
      unit_(std::move(unit)),
      head_start_(done),
      terminal_(isatty(STDERR_FILENO) != 0),
      next_(start_ + (terminal_ ? 100ms : 1s)) {}

Progress::~Progress() {
  if (drawn_) {
    std::fputs(kEraseLine, stderr);
  }
}

void Progress::update(double done, std::string_view note) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  const Clock::time_point now = Clock::now();
  if (!lock || now < next_) {
    return;
  }
  const double seconds = std::chrono::duration<double>(now - start_).count();
  const std::string text = describe(done, seconds) + (note.empty() ? "" : ", ") + std::string(note);
  if (terminal_) {
    const std::string line =
        fmt::format("{} {}{}", label_, total_ > 0 ? bar(done / total_) : "", text);
    std::fputs((kEraseLine + line.substr(0, terminal_width() - 1)).c_str(), stderr);
    drawn_ = true;
    next_ = now + 100ms;
  } else {
    log(label_, text);
    // The lines thin out, so that the log of a long job stays short.
    next_ = now + std::clamp<Clock::duration>((now - start_) / 2, 2s, 5min);
  }
}

std::string Progress::describe(double done, double seconds) const {
  if (total_ <= 0) {
    return fmt::format("{:.0f} {}, {}", done, unit_, format_duration(seconds));
  }
  std::string text = fmt::format("{:.0f}%, {:.0f} of {:.0f} {}", std::floor(100 * done / total_),
                                 std::floor(done), total_, unit_);
  if (const auto left = seconds_left(done - head_start_, total_ - head_start_, seconds)) {
    text += fmt::format(", {} left", format_duration(std::ceil(*left)));
  }
  return text;
}

// A running trial counts by its share of the step limit, and most end long before it. So the first
// ticks of a batch, before its trials start to end, say little about the rest.
std::optional<double> seconds_left(double done, double total, double seconds) {
  constexpr double kEnoughTrials = 100;
  constexpr double kEnoughSeconds = 30;
  const bool early = done < std::min(total / 4, kEnoughTrials) && seconds < kEnoughSeconds;
  if (early || done <= 0 || done >= total) {
    return std::nullopt;
  }
  return seconds * (total - done) / done;
}

std::string format_duration(double seconds) {
  const std::int64_t whole = std::llround(seconds);
  if (whole < 60) {
    return fmt::format("{:.2g} s", seconds);
  }
  if (whole < 3600) {
    return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  }
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace muster
