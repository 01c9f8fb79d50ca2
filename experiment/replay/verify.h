#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/scenario/registry.h"

namespace muster {

/// Recomputes the recordings of a results folder (all, if `trials` is empty) or the one that `path`
/// names, and compares each with its row of trials.csv if it has one. The summary's `failures` and
/// `cut_short` name the files. Throws InputError only if there is nothing to verify.
Value verify_recordings(const Registry& registry, const std::string& path,
                        const std::vector<std::uint64_t>& trials = {}, std::size_t threads = 0);

std::string verification_text(const Value& summary);

}  // namespace muster
