#include "proto/keys.h"

#include <fmt/format.h>
#include <unistd.h>
#include <zmq.h>

#include <array>
#include <system_error>

#include "base/error.h"
#include "model/scenario/scenario_file.h"

namespace muster {
namespace {

constexpr std::size_t kKeyLetters = 40;
using KeyText = std::array<char, kKeyLetters + 1>;

std::string new_secret() {
  KeyText open{};
  KeyText secret{};
  if (zmq_curve_keypair(open.data(), secret.data()) != 0) {
    throw std::runtime_error("this ZeroMQ library was built without CURVE");
  }
  return secret.data();
}

std::string read_key(const Settings& file, const std::string& name) {
  if (!file.has(name)) {
    return {};
  }
  std::array<std::uint8_t, 32> raw{};
  if (!file.at(name).is<std::string>() || file.text(name).size() != kKeyLetters ||
      zmq_z85_decode(raw.data(), file.text(name).c_str()) == nullptr) {
    // Not `reject`, which would print the secret.
    throw InputError(fmt::format("{}: {} is not a key", file.entry(name).origin, name));
  }
  return file.text(name);
}

}  // namespace

std::string Keys::to_toml() const {
  Settings file;
  for (const auto& [name, key] :
       {std::pair("secret", secret), std::pair("world", world), std::pair("agent", agent),
        std::pair("coordinator", coordinator)}) {
    if (!key.empty()) {
      file.set(name, key);
    }
  }
  if (pass != 0) {
    file.set("pass", pass);
  }
  return file.to_toml();
}

Keys Keys::from_toml(const std::string& toml, const std::string& source) {
  const Settings file = parse_scenario(toml, source);
  const bool has_pass = file.has("pass") && file.at("pass").is<std::int64_t>();
  return {read_key(file, "secret"), read_key(file, "world"), read_key(file, "agent"),
          read_key(file, "coordinator"), has_pass ? file.count("pass") : 0};
}

KeySet KeySet::generate() {
  KeySet keys{{new_secret()}, {new_secret()}, {new_secret()}};
  keys.agent.world = keys.coordinator.world = public_key_of(keys.world.secret);
  keys.world.agent = public_key_of(keys.agent.secret);
  keys.world.coordinator = public_key_of(keys.coordinator.secret);
  return keys;
}

std::string public_key_of(const std::string& secret) {
  KeyText open{};
  if (secret.size() != kKeyLetters || zmq_curve_public(open.data(), secret.c_str()) != 0) {
    throw InputError("a secret key is damaged");
  }
  return open.data();
}

std::uint64_t secret_number() {
  std::uint64_t number = 0;
  if (getentropy(&number, sizeof number) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot get random bytes");
  }
  return number | 1;
}

}  // namespace muster
