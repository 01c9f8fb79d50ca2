#include "viewer/live_view.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "viewer/player_page.h"

namespace muster {
namespace {

constexpr double kUsualPace = 5;
constexpr std::size_t kHistoryBytes = std::size_t{64} << 20;
constexpr std::size_t kBytesPerResponse = std::size_t{256} << 10;
/// A short trial would be over before the user has clicked on the address.
constexpr Seconds kTimeToOpenPage = 15;
/// A page that has been silent for this long is gone, and its pause with it.
constexpr Seconds kSilence = 5;
constexpr Seconds kShortestPoll = 0.01;
/// Without new frames, a page still hears of the processes this often.
constexpr Seconds kLongestPoll = 0.25;
constexpr Seconds kLongestFarewell = 2;

/// The number after the last slash, if it is one that a page may send.
std::optional<double> number_in(std::string_view path) {
  constexpr double kLargest = 1e15;
  const std::string_view word = path.substr(path.rfind('/') + 1);
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  const bool sound = error == std::errc() && end == word.data() + word.size();
  return sound && number >= 0 && number <= kLargest ? std::optional(number) : std::nullopt;
}

std::string live_page(const RecordingHeader& header, const Drawer& drawer, const Scenery& scenery) {
  Page page = player_page(header, drawer.script, scenery);
  page.parts.emplace_back("live");
  page.served = true;
  return page.html();
}

}  // namespace

LiveView::LiveView(EventLoop& loop, const Scenario& scenario, std::uint16_t port, double pace_hz)
    : loop_(loop),
      header_(header_of(scenario)),
      scenery_(scenario.domain.drawer.scenery ? scenario.domain.drawer.scenery(scenario.settings)
                                              : Scenery()),
      html_(live_page(header_, scenario.domain.drawer, scenery_)),
      history_(kHistoryBytes),
      pace_hz_(pace_hz > 0 ? pace_hz : kUsualPace),
      awaits_page_(pace_hz == 0),
      server_(loop, port, std::bind_front(&LiveView::respond, this)) {}

void LiveView::show(const TickRecord& record) {
  if (record.tick == 0) {
    encoder_.emplace(header_, scenery_);
  }
  history_.add(encoder_->encode(record));
  if (record.end) {
    ending_ = Value::Table{{"result", describe_result(record.end->result)},
                           {"notice", notice_of(record.end->result)}};
    // Nobody could bring them back for the trials that remain.
    for (std::size_t slot = 0; controls_.set_killed && slot < header_.slots(); ++slot) {
      controls_.set_killed(slot, false);
    }
  }
  steps_ -= std::min<std::size_t>(steps_, 1);
  const Seconds now = loop_.now();
  if (std::exchange(awaits_page_, false)) {
    due_ = now + kTimeToOpenPage;
  } else {
    // After a pause or a slow tick it does not hurry to catch up.
    due_ = std::max(std::min(due_, now) + period(), now);
  }
}

Seconds LiveView::next_tick() {
  paused_ = paused_ && loop_.now() < last_request_.value_or(0) + kSilence;
  if (over() || steps_ > 0) {
    return 0;
  }
  return paused_ ? std::numeric_limits<Seconds>::infinity() : due_;
}

void LiveView::close(const std::string& error) {
  if (!ending_) {
    ending_ = Value::Table{{"result", Value()}, {"notice", "The run has stopped: " + error}};
  }
  const Seconds end = loop_.now() + kLongestFarewell;
  const bool watched = last_request_ && loop_.now() < *last_request_ + kLongestFarewell;
  // Once one page has the ending, any other is about to ask for it.
  while (watched && loop_.now() < end &&
         (!ending_sent_ || server_.writing() || loop_.now() < *last_request_ + kLongestPoll)) {
    loop_.wait(loop_.now() + kShortestPoll);
  }
}

std::optional<WebResponse> LiveView::respond(const WebRequest& request) {
  last_request_ = loop_.now();
  const std::string command = request.path.substr(0, request.path.find('/', 1));
  const std::optional<double> number = number_in(request.path);
  if (request.post) {
    return obey(command, number) ? WebResponse()
                                 : WebResponse{.status = 400, .body = "That cannot be done.\n"};
  }
  if (command == "/") {
    return WebResponse{.type = "text/html; charset=utf-8", .body = html_};
  }
  if (command == "/frames" && number) {
    return frames_from(static_cast<std::uint64_t>(*number), request.waited);
  }
  return WebResponse{.status = 404, .body = "There is no such page.\n"};
}

std::optional<WebResponse> LiveView::frames_from(std::uint64_t next, Seconds waited) {
  awaits_page_ = false;
  due_ = std::min(due_, loop_.now() + period());
  // Each request waits once, so that a quick browser cannot keep the world busy answering.
  const bool has_news = next < history_.end() || over();
  if (waited < (has_news ? kShortestPoll : kLongestPoll)) {
    return std::nullopt;
  }
  std::string frames;
  next = history_.read(next, kBytesPerResponse, frames);
  ending_sent_ = ending_sent_ || (over() && next >= history_.end());
  WebResponse response{.type = "application/octet-stream"};
  put_json(response.body, status(next));
  response.body += frames;
  return response;
}

bool LiveView::obey(const std::string& command, std::optional<double> number) {
  if (command == "/pause" || command == "/resume") {
    paused_ = command == "/pause";
    steps_ = 0;
  } else if (command == "/step") {
    steps_ += std::exchange(paused_, true) ? 1 : 0;
  } else if (command == "/pace" && number) {
    pace_hz_ = *number;
    due_ = std::min(due_, loop_.now() + period());
  } else if ((command == "/kill" || command == "/restore") && controls_.set_killed && !over() &&
             number && *number < static_cast<double>(header_.slots())) {
    controls_.set_killed(static_cast<std::size_t>(*number), command == "/kill");
  } else {
    return false;
  }
  return true;
}

Value LiveView::status(std::uint64_t next) const {
  return Value::Table{{"next", next},
                      {"paused", paused_},
                      {"pace", pace_hz_},
                      {"processes", controls_.list ? controls_.list() : Value::List()},
                      {"mayKill", static_cast<bool>(controls_.set_killed)},
                      {"ending", over() && next >= history_.end() ? *ending_ : Value()}};
}

}  // namespace muster
