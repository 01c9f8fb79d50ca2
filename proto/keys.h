#pragma once

#include <cstdint>
#include <string>

namespace muster {

/// What one party holds of a run's CURVE keys, in Z85. With no secret there is no CURVE, which
/// only the launcher's socket in its private folder may do without.
struct Keys {
  std::string secret;
  std::string world;  ///< Public. Agents and the coordinator hold it.
  std::string agent;  ///< Public. The world holds it, as it does the next.
  std::string coordinator;
  std::uint64_t pass = 0;  ///< See `wire::Status::pass`.

  std::string to_toml() const;
  /// Throws InputError that names `source`.
  static Keys from_toml(const std::string& toml, const std::string& source);
};

struct KeySet {
  Keys world;
  Keys agent;
  Keys coordinator;

  static KeySet generate();
};

std::string public_key_of(const std::string& secret);

/// A number from the operating system that nobody can guess. It is never 0.
std::uint64_t secret_number();

}  // namespace muster
