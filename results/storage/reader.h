#pragma once

#include <string_view>

#include "base/value.h"

// For reading a Value that no struct describes.
namespace muster {

/// These throw InputError if the table has no such member.
const Value& member(const Value& table, std::string_view name);
std::size_t count_of(const Value& table, std::string_view name);

}  // namespace muster
