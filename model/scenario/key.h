#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "base/value.h"

namespace muster {

class Settings;

enum class Kind : std::uint8_t {
  kFlag,
  kInteger,
  kNumber,
  kText,
  kChoice,    ///< One of `choices`, in any letter case.
  kFile,      ///< A path, relative to the scenario file. Its content travels with the settings.
  kIntegers,  ///< A list; a bare number is a list of one, as for the next.
  kNumbers,   ///< A list.
  kTexts,     ///< A list.
  kPoints,    ///< A list of [x, y] in whole numbers.
  kTables,    ///< A list of tables, which the key's owner checks.
};

/// The one declaration of a scenario key: parsing, checks, `muster show` and the docs follow it.
struct Key {
  std::string name;
  Kind kind = Kind::kNumber;
  /// The default. Leave it empty if the key is optional or its default is derived.
  Value preset;
  std::string help;
  /// Inclusive bounds on a number, or on each number of a list.
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  std::vector<std::string> choices;
  /// Whether policies may know the value.
  bool shared = false;
  /// For a key that acts only beside others: what these settings lack for it to act, as in "it
  /// needs ...", or an empty text if it acts. Optional.
  std::function<std::string(const Settings&)> needs;
};

/// `value` in the key's own type and spelling. Throws InputError with what is wrong with it.
Value conform(const Key& key, const Value& value);

/// One table of a `Kind::kTables` list, with each member conformed to its key among `members`.
Value conform_table(const std::vector<Key>& members, const Value& table);

std::vector<std::string> names_of(const std::vector<Key>& keys);

}  // namespace muster
