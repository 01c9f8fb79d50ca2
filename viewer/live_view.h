#pragma once

#include <functional>
#include <optional>
#include <string>

#include "model/scenario/scenario.h"
#include "viewer/frame.h"
#include "viewer/frame_history.h"
#include "viewer/web_server.h"

namespace muster {

/// What the page may know of a run's processes, and do to them. Each member is optional.
struct ProcessControls {
  /// For each slot a table with `host`, `pid` and `state`.
  std::function<Value::List()> list;
  /// Kills a slot's process, or lets it return.
  std::function<void(std::size_t slot, bool killed)> set_killed;
};

/// Shows one running trial to browsers, and keeps the pace that they choose. Browsers ask for
/// frames when they are ready for more, so none can hold up the world or make it store more.
class LiveView {
 public:
  /// Without a pace it picks one, and gives the user a moment to open the page.
  LiveView(EventLoop& loop, const Scenario& scenario, std::uint16_t port, double pace_hz);

  std::string address() const { return server_.address(); }
  void set_controls(ProcessControls controls) { controls_ = std::move(controls); }

  /// Takes the trial's next tick. Tick 0 starts it again.
  void show(const TickRecord& record);
  /// When the next tick may start, by the loop's clock. Browsers change this while the loop waits.
  Seconds next_tick();
  /// Whether the trial has ended, so that the view holds back no more ticks.
  bool over() const { return ending_.has_value(); }

  /// Ends the view, and waits a moment for an open page to learn of it. `error` may be empty.
  void close(const std::string& error);

 private:
  std::optional<WebResponse> respond(const WebRequest& request);
  std::optional<WebResponse> frames_from(std::uint64_t next, Seconds waited);
  bool obey(const std::string& command, std::optional<double> number);
  Value status(std::uint64_t next) const;
  Seconds period() const { return pace_hz_ > 0 ? 1 / pace_hz_ : 0; }

  EventLoop& loop_;
  RecordingHeader header_;
  Scenery scenery_;
  std::string html_;
  std::optional<FrameEncoder> encoder_;
  FrameHistory history_;
  ProcessControls controls_;
  std::optional<Value> ending_;  ///< The trial's `result` and `notice`.
  bool ending_sent_ = false;

  double pace_hz_;  ///< 0 is full speed.
  bool awaits_page_;
  bool paused_ = false;
  std::size_t steps_ = 0;  ///< Ticks that may run in spite of the pause.
  Seconds due_ = 0;
  std::optional<Seconds> last_request_;
  WebServer server_;
};

}  // namespace muster
