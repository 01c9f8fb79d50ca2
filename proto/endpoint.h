#pragma once

#include <string>

namespace muster {

/// `tcp://HOST:PORT` or `ipc://PATH`.
struct Endpoint {
  /// Throws InputError.
  explicit Endpoint(const std::string& written);

  /// Whether only this machine can reach it.
  bool is_local() const;
  bool is_ipv6() const { return host.starts_with('['); }
  std::string text() const { return path.empty() ? "tcp://" + host + ":" + port : "ipc://" + path; }

  std::string path;  ///< Empty for tcp.
  std::string host;
  std::string port;  ///< `*` picks a free one.
};

}  // namespace muster
