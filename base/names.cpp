#include "base/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "base/error.h"

namespace muster {
namespace {

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replace = diagonal + (same_letter(letter, to[column - 1]) ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replace, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

std::string_view last_part(std::string_view key) { return key.substr(key.rfind('.') + 1); }

std::size_t word_distance(std::string_view name, std::string_view valid) {
  const bool shortened = name.size() >= 3 && same_name(name, valid.substr(0, name.size()));
  return std::min(edit_distance(name, valid), shortened ? 2 : name.size() + valid.size());
}

/// A key that is missing its table, or sits under the wrong one, is close by its last part.
std::size_t name_distance(std::string_view name, std::string_view valid) {
  return std::min(word_distance(name, valid), word_distance(last_part(name), last_part(valid)) + 1);
}

}  // namespace

bool same_name(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, same_letter);
}

std::string nearest_name(std::string_view name, const std::vector<std::string>& valid) {
  const auto nearest = std::ranges::min_element(
      valid, {}, [&](const std::string& candidate) { return name_distance(name, candidate); });
  const std::size_t most_edits = std::max<std::size_t>(2, last_part(name).size() / 3);
  return nearest == valid.end() || name_distance(name, *nearest) > most_edits ? "" : *nearest;
}

std::string did_you_mean(std::string_view name, const std::vector<std::string>& valid) {
  if (name.find(',') != std::string_view::npos) {
    return "; comma lists are for `muster sweep`";
  }
  const std::string nearest = nearest_name(name, valid);
  return nearest.empty() ? "" : fmt::format("; did you mean \"{}\"?", nearest);
}

std::size_t match_name(std::string_view name, const std::vector<std::string>& valid,
                       std::string_view what) {
  const auto match =
      std::ranges::find_if(valid, [&](const std::string& known) { return same_name(name, known); });
  if (match == valid.end()) {
    const std::string advice = did_you_mean(name, valid);
    throw InputError(fmt::format("unknown {} \"{}\"{}{} The choices are {}", what, name, advice,
                                 advice.ends_with('?') ? "" : ".", fmt::join(valid, ", ")));
  }
  return match - valid.begin();
}

}  // namespace muster
