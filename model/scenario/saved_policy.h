#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace muster {

/// What a team learned or a solver found. The scenario key `load` reads it.
struct SavedPolicy {
  std::string domain;
  std::string policy;
  std::string fingerprint;
  /// One for each agent that ran the policy, or a single one for a central policy. A larger team
  /// reuses them in turn. An empty one is untrained.
  std::vector<std::string> minds;
};

std::string encode(const SavedPolicy& saved);
/// Throws InputError if the bytes are damaged, of another format or of a later version.
SavedPolicy decode_saved_policy(std::string_view bytes);

}  // namespace muster
