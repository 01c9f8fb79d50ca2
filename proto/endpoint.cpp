#include "proto/endpoint.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netdb.h>
#include <sys/un.h>

#include "base/error.h"

namespace muster {
namespace {

bool is_port(const std::string& port) {
  return port == "*" || (!port.empty() && port.size() <= 5 &&
                         port.find_first_not_of("0123456789") == std::string::npos &&
                         std::stoi(port) <= UINT16_MAX);
}

}  // namespace

Endpoint::Endpoint(const std::string& written) {
  constexpr std::size_t kScheme = std::string_view("tcp://").size();
  const std::size_t colon = written.rfind(':');
  if (written.starts_with("ipc://") && written.size() > kScheme) {
    path = written.substr(kScheme);
  } else if (written.starts_with("tcp://") && colon > kScheme &&
             is_port(written.substr(colon + 1))) {
    host = written.substr(kScheme, colon - kScheme);
    port = written.substr(colon + 1);
  } else {
    throw InputError(
        fmt::format("\"{}\" is not an endpoint such as tcp://HOST:5555 or ipc://PATH", written));
  }
  if (host == "localhost") {
    host = "127.0.0.1";  // ZeroMQ resolves names when it connects, but not when it binds.
  }
  if (path.size() >= sizeof(sockaddr_un::sun_path)) {
    throw InputError(fmt::format("the socket path {} is over the system's limit of {} bytes", path,
                                 sizeof(sockaddr_un::sun_path) - 1));
  }
}

bool Endpoint::needs_ipv6() const {
  const auto resolves_as = [&](int family) {
    const addrinfo wanted{.ai_family = family};
    addrinfo* found = nullptr;
    if (getaddrinfo(host.c_str(), nullptr, &wanted, &found) != 0) {
      return false;
    }
    freeaddrinfo(found);
    return true;
  };
  // With IPv6 allowed, ZeroMQ would pass over the IPv4 address of a name that has both.
  return path.empty() &&
         (host == "*" || host.starts_with('[') || (!resolves_as(AF_INET) && resolves_as(AF_INET6)));
}

bool Endpoint::is_local() const {
  in_addr address{};
  return !path.empty() || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 &&
          ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

}  // namespace muster
