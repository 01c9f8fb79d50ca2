#include "results/trial_rows.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <ranges>
#include <vector>

#include "model/error.h"

namespace muster {
namespace {

/// A run's fields hold no commas or quotes, though another program may have put quotes round them.
std::vector<std::string> fields_of(std::string line) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  line.erase(0, line.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  std::erase_if(line, [](char letter) { return letter == '"' || letter == '\r' || letter == ' '; });
  std::vector<std::string> fields;
  for (const auto field : std::views::split(line, ',')) {
    fields.emplace_back(field.begin(), field.end());
  }
  return fields;
}

template <class Number>
bool parse(const std::string& field, Number& number) {
  return std::from_chars(field.data(), field.data() + field.size(), number).ec == std::errc();
}

}  // namespace

std::map<std::uint64_t, TrialRow> read_trial_rows(const std::string& folder,
                                                  const std::set<std::uint64_t>& trials) {
  const std::string path = folder + "/trials.csv";
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line)) {
    return {};
  }
  const std::vector<std::string> header = fields_of(line);
  const std::size_t digest = std::ranges::find(header, "digest") - header.begin();
  if (digest == header.size() || digest < 3 || header[0] != "trial" || header[1] != "status") {
    throw InputError(path + " does not start with a run's columns, trial,status,...,digest");
  }
  std::map<std::uint64_t, TrialRow> rows;
  while (rows.size() < trials.size() && std::getline(file, line)) {
    const std::vector<std::string> fields = fields_of(line);
    std::uint64_t trial = 0;
    if (fields.size() == header.size() && parse(fields[0], trial) && trials.contains(trial)) {
      rows[trial] = {.status = fields[1], .digest = fields[digest]};
      parse(fields[2], rows[trial].metric);
    }
  }
  return rows;
}

}  // namespace muster
