#pragma once

#include <string_view>

#include "base/value.h"

namespace muster {

/// The part of `value` at a dotted path such as `0.back`, where a number indexes a list. A table
/// gains a member that it lacks. Throws InputError if a list lacks the item.
Value& part_of(Value& value, std::string_view path);

}  // namespace muster
