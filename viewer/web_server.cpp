// The only file that includes Boost.Beast, which is slow to compile.
#include "viewer/web_server.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <chrono>
#include <list>

#include "base/error.h"
#include "proto/keys.h"

namespace muster {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using Request = http::request<http::empty_body>;
using Tcp = asio::ip::tcp;

constexpr std::size_t kMostConnections = 32;
constexpr std::uint32_t kMostHeaderBytes = 64 << 10;
constexpr Clock::duration kRetryPause = std::chrono::milliseconds(20);

/// Any port will do, since `ssh -L` may bring the page to another one.
bool is_loopback(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  const std::string_view name = host.ends_with(']') ? host : host.substr(0, colon);
  return name == "127.0.0.1" || name == "localhost" || name == "[::1]";
}

/// Takes as long wherever they differ.
bool same_secret(std::string_view given, std::string_view secret) {
  int difference = given.size() == secret.size() ? 0 : 1;
  for (std::size_t place = 0; place < std::min(given.size(), secret.size()); ++place) {
    difference |= given[place] ^ secret[place];
  }
  return difference == 0;
}

}  // namespace

/// Pending operations share it, since the loop may outlive the server.
struct WebServer::Site : std::enable_shared_from_this<Site> {
  Site(asio::io_context& io, Handler respond)
      : acceptor(io), pause(io), handler(std::move(respond)) {}

  void accept();
  std::optional<WebResponse> answer(const Request& request, Seconds waited) const;

  Tcp::acceptor acceptor;
  asio::steady_timer pause;
  Handler handler;
  std::string query = fmt::format("?token={:016x}{:016x}", secret_number(), secret_number());
  std::list<Connection*> connections;  ///< The one that was last answered comes last.
};

class WebServer::Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(std::shared_ptr<Site> site, Tcp::socket socket)
      : site_(std::move(site)), socket_(std::move(socket)), timer_(socket_.get_executor()) {
    site_->connections.push_back(this);
  }
  ~Connection() { site_->connections.remove(this); }

  void read() {
    response_ = {};
    parser_.emplace().header_limit(kMostHeaderBytes);
    http::async_read(socket_, buffer_, *parser_,
                     [self = shared_from_this()](error_code error, std::size_t) {
                       if (!error) {
                         self->answer(Clock::now());
                       }
                     });
  }

  void close() {
    error_code ignored;
    std::ignore = socket_.close(ignored);
    site_->connections.remove(this);
  }

  bool writing() const { return writing_; }

 private:
  void answer(Clock::time_point asked) {
    if (!socket_.is_open()) {
      return;
    }
    const std::chrono::duration<double> waited = Clock::now() - asked;
    if (std::optional<WebResponse> response = site_->answer(parser_->get(), waited.count())) {
      write(std::move(*response));
      return;
    }
    timer_.expires_after(kRetryPause);
    timer_.async_wait([self = shared_from_this(), asked](error_code) { self->answer(asked); });
  }

  void write(WebResponse response) {
    site_->connections.remove(this);
    site_->connections.push_back(this);
    response_.result(response.status);
    response_.set(http::field::content_type, response.type);
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("X-Frame-Options", "DENY");
    response_.keep_alive(parser_->keep_alive() && response.status < 400);
    response_.body() = std::move(response.body);
    response_.prepare_payload();
    writing_ = true;
    http::async_write(socket_, response_,
                      [self = shared_from_this()](error_code error, std::size_t) {
                        self->writing_ = false;
                        if (!error && self->response_.keep_alive()) {
                          self->read();
                        }
                      });
  }

  std::shared_ptr<Site> site_;
  Tcp::socket socket_;
  asio::steady_timer timer_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::empty_body>> parser_;
  http::response<http::string_body> response_;
  bool writing_ = false;
};

void WebServer::Site::accept() {
  acceptor.async_accept([self = shared_from_this()](error_code error, Tcp::socket socket) {
    if (!self->acceptor.is_open()) {
      return;
    }
    if (error) {  // Out of descriptors, as a rule. Trying again at once would spin.
      self->pause.expires_after(kRetryPause);
      self->pause.async_wait([self](error_code) { self->accept(); });
      return;
    }
    if (self->connections.size() >= kMostConnections) {
      self->connections.front()->close();
    }
    std::ignore = socket.set_option(Tcp::no_delay(true), error);
    std::make_shared<Connection>(self, std::move(socket))->read();
    self->accept();
  });
}

std::optional<WebResponse> WebServer::Site::answer(const Request& request, Seconds waited) const {
  const std::string host(request[http::field::host]);
  const std::string target(request.target());
  const std::size_t path_end = std::min(target.find('?'), target.size());
  if (!is_loopback(host)) {
    return WebResponse{.status = 403, .body = "This page is served to localhost only.\n"};
  }
  if (request.count(http::field::origin) > 0 && request[http::field::origin] != "http://" + host) {
    return WebResponse{.status = 403, .body = "Pages of other sites may not use this one.\n"};
  }
  if (!same_secret(target.substr(path_end), query)) {
    return WebResponse{.status = 403, .body = "Open the whole address that Muster printed.\n"};
  }
  if (request.method() != http::verb::get && request.method() != http::verb::post) {
    return WebResponse{.status = 404};
  }
  return handler({request.method() == http::verb::post, target.substr(0, path_end), waited});
}

WebServer::WebServer(EventLoop& loop, std::uint16_t port, Handler handler)
    : site_(std::make_shared<Site>(loop.context(), std::move(handler))) {
  try {
    site_->acceptor = Tcp::acceptor(loop.context(), {asio::ip::address_v4::loopback(), port});
  } catch (const boost::system::system_error& error) {
    throw InputError(
        fmt::format("cannot serve the live page at port {}: {}", port, error.code().message()));
  }
  site_->accept();
}

WebServer::~WebServer() {
  error_code ignored;
  std::ignore = site_->acceptor.close(ignored);
  while (!site_->connections.empty()) {
    site_->connections.front()->close();
  }
}

std::string WebServer::address() const {
  return fmt::format("http://127.0.0.1:{}/{}", site_->acceptor.local_endpoint().port(),
                     site_->query);
}

bool WebServer::writing() const {
  return std::ranges::any_of(site_->connections, &Connection::writing);
}

}  // namespace muster
