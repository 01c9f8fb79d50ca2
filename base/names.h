#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace muster {

bool same_name(std::string_view a, std::string_view b);

/// The valid name that is the fewest edits away; empty if none is close enough to be meant.
std::string nearest_name(std::string_view name, const std::vector<std::string>& valid);
/// The end of an error that names the nearest name, if there is one.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& valid);

/// The place of `name` among `valid`, in any letter case. Throws InputError that names the
/// nearest and lists them all; `what` is the kind of name, such as "policy".
std::size_t match_name(std::string_view name, const std::vector<std::string>& valid,
                       std::string_view what);

}  // namespace muster
