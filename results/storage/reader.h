#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

// Reading results back. docs/results.md describes the files.
namespace muster {

/// The summary.json of a run, a sweep or a reproduction. Throws InputError if the folder holds
/// none, is unfinished, or is of a later format.
Value read_summary(const std::string& folder);

/// Throws InputError if the file's `format_version` is missing or of a later Muster.
Value read_versioned_json(const std::string& path);

/// These throw InputError if the table has no such member.
const Value& member(const Value& table, std::string_view name);
std::size_t count_of(const Value& table, std::string_view name);

/// JSON holds a number that is not finite as null.
double number_or_nan(const Value& value);
std::vector<std::string> texts_of(const Value& list);

}  // namespace muster
