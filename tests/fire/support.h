#pragma once

#include <string>
#include <vector>

#include "experiment/in_process.h"
#include "model/fire/views.h"
#include "tests/support/scenarios.h"

namespace muster::fire::test {

using muster::test::refusal_of;
using muster::test::scenario_of;
using Words = std::vector<std::string>;

inline std::string map_text(const Words& rows) {
  std::string text = "type octile\nheight " + std::to_string(rows.size()) + "\nwidth " +
                     std::to_string(rows[0].size()) + "\nmap\n";
  for (const std::string& row : rows) {
    text += row + "\n";
  }
  return text;
}

inline City city_of(const Words& rows) { return City::parse(map_text(rows), "test.map"); }

/// Scattered buildings, with pockets of road among them.
inline Words random_rows(std::uint32_t seed, int side, double built) {
  Random random(seed, purpose("test city"));
  Words rows(side, std::string(side, '.'));
  for (std::string& row : rows) {
    for (char& letter : row) {
      letter = random.chance(built) ? '@' : '.';
    }
  }
  return rows;
}

inline std::vector<TrialResult> run(const Words& overrides, const std::string& name = "fire") {
  return run_all_trials(scenario_of(name, overrides), 0, 1);
}

/// Every tick of trial 0.
inline std::vector<TickRecord> record(const Scenario& scenario) {
  std::vector<TickRecord> ticks;
  run_in_process({.scenario = scenario,
                  .trials = TrialSet(0, 1),
                  .sinks = {.trial = [](const TrialResult&) {},
                            .tick = [&](const TickRecord& tick) { ticks.push_back(tick); }},
                  .threads = 1,
                  .record = 1});
  return ticks;
}

inline double mean(const std::vector<TrialResult>& results, std::size_t column = 0) {
  double sum = 0;
  for (const TrialResult& result : results) {
    sum += result.values[column];
  }
  return sum / static_cast<double>(results.size());
}

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace muster::fire::test
