#include "experiment/benchmark.h"

#include <algorithm>
#include <array>

#include "model/scenario/key.h"

namespace muster {

std::optional<Benchmark> read_benchmark(Settings written) {
  const Settings table = written.take("benchmark");
  if (table.entries().empty()) {
    return std::nullopt;
  }
  Value members;
  for (const auto& [name, entry] : table.entries()) {
    members[name] = entry.value;
  }
  try {
    if (!table.has("version")) {
      throw InputError("it needs a version");
    }
    return from_value<Benchmark>(
        conform_table({{.name = "version", .kind = Kind::kInteger, .low = 1},
                       {.name = "changes", .kind = Kind::kTexts}},
                      members));
  } catch (const InputError& error) {
    throw InputError(table.entries().begin()->second.origin + ": [benchmark]: " + error.what());
  }
}

void note_benchmark_changes(Settings& written, const std::vector<std::string>& words,
                            const std::vector<std::string>& exclusions) {
  constexpr std::array kFree{
      "policy=", "params.", "params=", "code.", "code=", "load=", "trials=", "seed=", "name="};
  std::optional<Benchmark> benchmark = read_benchmark(written);
  if (!benchmark) {
    return;
  }
  for (const std::string& word : words) {
    if (std::ranges::none_of(kFree, [&](const char* start) { return word.starts_with(start); })) {
      benchmark->changes.push_back(word);
    }
  }
  for (const std::string& exclusion : exclusions) {
    benchmark->changes.push_back("--exclude " + exclusion);
  }
  if (!benchmark->changes.empty()) {
    written.set("benchmark.changes", Value::list_of(benchmark->changes));
  }
}

}  // namespace muster
