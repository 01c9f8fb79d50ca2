#pragma once

#include <string>

namespace muster {

/// How long after a cut network heals its connections may still be down.
constexpr double kReconnectSeconds = 5;

/// `tcp://HOST:PORT` or `ipc://PATH`.
struct Endpoint {
  /// Throws InputError.
  explicit Endpoint(const std::string& written);

  /// Whether only this machine can reach it.
  bool is_local() const;
  /// Whether its socket must allow IPv6: for such an address, for a name that has no other, and for
  /// `*`, which then listens on both kinds.
  bool needs_ipv6() const;
  std::string text() const { return path.empty() ? "tcp://" + host + ":" + port : "ipc://" + path; }

  std::string path;  ///< Empty for tcp.
  std::string host;
  std::string port;  ///< `*` picks a free one.
};

}  // namespace muster
