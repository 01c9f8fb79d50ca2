#pragma once

#include <string>
#include <vector>

namespace muster {

/// Command lines for the help of one of Muster's own commands, or with an empty name for
/// `muster --help`. A domain's commands bring theirs.
std::vector<std::string> examples_for(const std::string& command);

/// The closing lines of a help text; empty without examples.
std::string examples_text(const std::vector<std::string>& examples);

}  // namespace muster
