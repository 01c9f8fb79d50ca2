#include "experiment/replay/recorded_world.h"

#include <algorithm>

#include "experiment/replay/mail_audit.h"

namespace muster {

Point RecordedWorld::position(std::size_t agent) const {
  const std::vector<float>& places =
      done_ && record_.end ? record_.end->positions : record_.positions;
  return 2 * agent + 1 < places.size() ? Point{places[2 * agent], places[2 * agent + 1]} : Point();
}

bool RecordedWorld::in_sight(std::size_t from, std::size_t to) const {
  return from >= record_.links.size() ||
         std::ranges::none_of(record_.links[from], [&](const FateRun& run) {
           return run.fate == Fate::kSight && to >= run.first && to - run.first < run.count;
         });
}

void RecordedWorld::observe(std::span<Percepts> team) {
  if (record_.observations.size() != team.size() || record_.rewards.size() != team.size()) {
    throw Mismatch("the recorded team is not the scenario's");
  }
  for (std::size_t agent = 0; agent < team.size(); ++agent) {
    team[agent].observations.push_row(record_.observations[agent]);
    team[agent].rewards.push_back(record_.rewards[agent]);
  }
}

void RecordedWorld::describe(std::vector<float>& state) const {
  const std::vector<float>& own = done_ && record_.end ? record_.end->state : record_.state;
  state.insert(state.end(), own.begin(), own.end());
}

Outcome RecordedWorld::outcome() const {
  if (!record_.end || record_.end->result.values.empty()) {
    throw Mismatch("the last tick has no result");
  }
  const TrialResult& result = record_.end->result;
  return {result.finished, result.values, result.curve};
}

}  // namespace muster
