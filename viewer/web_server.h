#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "proto/event_loop.h"

namespace muster {

struct WebRequest {
  bool post = false;
  std::string path;
  Seconds waited = 0;  ///< For how long the handler has put it off.
};

struct WebResponse {
  unsigned status = 200;
  std::string type = "text/plain; charset=utf-8";
  std::string body;
};

/// Serves HTTP on the loopback interface, while its loop waits. A request reaches the handler only
/// if it has the token, names a loopback host and comes from no other site's page. The number of
/// connections is bounded, and each holds one response at most.
class WebServer {
 public:
  /// If it returns nothing, it is asked again in a moment.
  using Handler = std::function<std::optional<WebResponse>(const WebRequest&)>;

  /// Port 0 picks a free one. Throws InputError if it cannot listen.
  WebServer(EventLoop& loop, std::uint16_t port, Handler handler);
  ~WebServer();

  /// With the token.
  std::string address() const;
  /// Whether a response is on its way out.
  bool writing() const;

 private:
  struct Site;
  class Connection;

  std::shared_ptr<Site> site_;
};

}  // namespace muster
