#include "model/scenario/saved_policy.h"

#include <fmt/format.h>

#include "base/digest.h"
#include "base/error.h"
#include "model/bytes.h"

namespace muster {
namespace {

constexpr std::string_view kMagic = "MUSTERPOLICY";
constexpr std::uint32_t kFormatVersion = 1;

}  // namespace

std::string encode(const SavedPolicy& saved) {
  std::string body;
  put_all(body, saved.domain);
  put_all(body, saved.policy);
  put_all(body, saved.fingerprint);
  for (const std::string& mind : saved.minds) {
    put_all(body, mind);
  }
  std::string bytes(kMagic);
  put(bytes, kFormatVersion);
  put(bytes, Digest().add_all(body).value());
  return bytes + body;
}

SavedPolicy decode_saved_policy(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) {
    throw InputError("it is not a saved policy");
  }
  ByteReader reader(bytes.substr(kMagic.size()));
  if (const auto version = reader.get<std::uint32_t>(); version > kFormatVersion) {
    throw InputError(fmt::format("it has format version {}; this Muster reads up to {}", version,
                                 kFormatVersion));
  }
  const auto checksum = reader.get<std::uint64_t>();
  const std::string_view body = bytes.substr(bytes.size() - reader.remaining());
  SavedPolicy saved{reader.get_text(), reader.get_text(), reader.get_text()};
  while (reader.ok() && reader.remaining() > 0) {
    saved.minds.push_back(reader.get_text());
  }
  if (!reader.ok() || saved.minds.empty() || checksum != Digest().add_all(body).value()) {
    throw InputError("it is damaged or cut short");
  }
  return saved;
}

}  // namespace muster
