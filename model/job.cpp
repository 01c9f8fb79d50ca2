#include "model/job.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/log.h"
#include "base/machine.h"

namespace muster {
namespace {

std::size_t bytes_per_lane(const Scenario& scenario) {
  constexpr std::size_t kUsualMindBytes = 512;
  const auto mind_bytes = [&](const PolicySpec& policy) {
    return policy.mind_bytes ? policy.mind_bytes(scenario.settings) : kUsualMindBytes;
  };
  std::size_t bytes =
      scenario.rules.lane_bytes +
      (scenario.has_coordinator() ? mind_bytes(scenario.policy_of(scenario.agents)) : 0);
  for (const Squad& squad : scenario.squads) {
    bytes += squad.agents * mind_bytes(squad.policy);
  }
  return bytes;
}

std::size_t divide_up(std::size_t total, std::size_t parts) { return (total + parts - 1) / parts; }

}  // namespace

void TrialSet::add(std::uint64_t begin, std::uint64_t end) {
  if (begin >= end) {
    return;
  }
  size_ += end - begin;
  if (const auto after = ranges_.find(end); after != ranges_.end()) {
    end = after->second;
    ranges_.erase(after);
  }
  const auto next = ranges_.lower_bound(begin);
  if (next != ranges_.begin() && std::prev(next)->second == begin) {
    std::prev(next)->second = end;
  } else {
    ranges_[begin] = end;
  }
}

void TrialSet::remove(std::uint64_t trial) {
  if (!contains(trial)) {
    return;
  }
  const auto range = std::prev(ranges_.upper_bound(trial));
  const auto [begin, end] = *range;
  ranges_.erase(range);
  size_ -= end - begin;
  add(begin, trial);
  add(trial + 1, end);
}

std::vector<std::uint64_t> TrialSet::take(std::size_t count) {
  std::vector<std::uint64_t> taken;
  while (taken.size() < count && !empty()) {
    taken.push_back(ranges_.begin()->first);
    remove(taken.back());
  }
  return taken;
}

bool TrialSet::contains(std::uint64_t trial) const {
  const auto next = ranges_.upper_bound(trial);
  return next != ranges_.begin() && trial < std::prev(next)->second;
}

void report_fault(const Job& job, std::string_view who, const std::string& line) {
  log(who, line);
  if (job.sinks.fault) {
    job.sinks.fault(line);
  }
}

std::size_t choose_lanes(const Job& job, std::size_t ideal, std::size_t workers) {
  constexpr std::size_t kBudget = std::size_t{512} << 20;
  const std::size_t trials = std::max<std::size_t>(job.trials.size(), 1);
  const std::size_t lane_bytes = bytes_per_lane(job.scenario);
  const std::size_t memory = available_memory();
  std::size_t lanes = std::min(job.lanes, trials);
  if (lanes == 0) {
    const std::size_t affordable = std::min(kBudget, memory / 4) / (lane_bytes * workers);
    const std::size_t most = std::clamp<std::size_t>(affordable, 1, ideal);
    lanes = divide_up(trials, divide_up(trials, most * workers) * workers);
  }
  const std::size_t at_once = std::min(lanes * workers, trials);
  if (lane_bytes > memory / at_once) {
    throw InputError(fmt::format(
        "{} about {} MiB of memory, and there are {} MiB; use fewer {}agents",
        at_once == 1 ? "one trial needs" : fmt::format("{} trials at once need", at_once),
        (lane_bytes >> 10) * at_once >> 10, memory >> 20,
        at_once == 1 ? "" : "--lanes, --threads or "));
  }
  return lanes;
}

}  // namespace muster
