#include "world/server/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/stopwatch.h"
#include "proto/convert_bus.h"
#include "world/reply_rules.h"

namespace muster {
namespace {

/// On a busy machine, handing work to a thread can cost a time slice.
constexpr double kSecondsWorthThreads = 0.001;

/// Parts are about equal, and cut where a world's vectors across lanes end, if there are enough.
std::size_t first_lane_of(std::size_t part, std::size_t parts, std::size_t lanes) {
  constexpr std::size_t kVectorLanes = 16;
  const std::size_t step = lanes >= 2 * parts * kVectorLanes ? kVectorLanes : 1;
  return part == parts ? lanes : (lanes * part / parts + step / 2) / step * step;
}

/// The entries of a sorted list for the rows from `begin` up to `end`, which then count from 0.
template <class Entry>
void take_entries(std::vector<Entry>& all, std::size_t begin, std::size_t end,
                  std::vector<Entry>& some) {
  for (auto entry = std::ranges::lower_bound(all, begin, {}, &Entry::row);
       entry != all.end() && entry->row < end; ++entry) {
    some.push_back(std::move(*entry));
    some.back().row -= static_cast<std::uint32_t>(begin);
  }
}

void take_rows(Replies& all, std::size_t begin, std::size_t end, std::size_t row_size,
               Replies& some) {
  some.reset(0);
  some.actions.assign(all.actions.data() + begin * row_size, all.actions.data() + end * row_size);
  for (std::size_t row = begin; row < end && !all.messages.empty(); ++row) {
    some.messages.push_row(all.messages[row]);
  }
  take_entries(all.addressed, begin, end, some.addressed);
  take_entries(all.logs, begin, end, some.logs);
  take_entries(all.notes, begin, end, some.notes);
}

}  // namespace

Batch::Batch(const Job& job, const std::vector<std::uint64_t>& trials, std::size_t parts,
             ThreadPool& threads)
    : scenario_(job.scenario), threads_(threads), parts_(parts) {
  Sinks sinks{.trial = [this](const TrialResult& result) {
    const std::scoped_lock lock(sinks_mutex_);
    ended_.push_back(result);
  }};
  if (job.sinks.tick) {
    sinks.tick = [this, &job](const TickRecord& record) {
      const std::scoped_lock lock(sinks_mutex_);
      job.sinks.tick(record);
    };
  }
  threads_.run(parts, [&](std::size_t index) {
    const std::size_t begin = first_lane_of(index, parts, trials.size());
    const std::size_t end = first_lane_of(index + 1, parts, trials.size());
    parts_[index] = {
        .first_lane = static_cast<std::uint32_t>(begin),
        .simulation = std::make_unique<Simulation>(
            scenario_, std::vector(trials.data() + begin, trials.data() + end), sinks, job.record)};
  });
  for (Part& part : parts_) {
    part.simulation->set_copies(parts);
    running_.push_back(&part);
  }
  leader_ = parts_.front().simulation.get();
}

double Batch::trials_to_go() const {
  double to_go = 0;
  for (const Part* part : running_) {
    to_go += static_cast<double>(part->simulation->trials().size()) - part->simulation->progress();
  }
  return to_go;
}

std::vector<std::uint64_t> Batch::running_trials() const {
  std::vector<std::uint64_t> trials;
  for (const Part* part : running_) {
    for (const std::uint32_t lane : part->simulation->live_lanes()) {
      trials.push_back(part->simulation->trials()[lane]);
    }
  }
  return trials;
}

bool Batch::crashed_in_first_lane(std::size_t slot) const {
  return parts_.front().simulation->crashed(0, slot);
}

std::string Batch::whereabouts(std::size_t slot, std::optional<std::uint32_t> lane) const {
  for (const Part* part : running_) {
    if (lane && *lane - part->first_lane < part->simulation->trials().size()) {
      return part->simulation->whereabouts(slot, *lane - part->first_lane);
    }
  }
  if (running_.size() <= 1) {
    return leader_->whereabouts(slot, std::nullopt);
  }
  const std::vector<std::uint64_t> trials = running_trials();
  return fmt::format("{} at tick {} of one of the trials {} to {}", scenario_.slot_name(slot),
                     tick(), trials.front(), trials.back());
}

void Batch::set_missed(std::size_t slot) {
  for (Part* part : running_) {
    part->simulation->inputs().absences[slot] = Absence::kMissed;
  }
}

void Batch::set_talks(std::size_t slot, bool talks) {
  for (Part* part : running_) {
    part->simulation->inputs().talks[slot] = talks ? 1 : 0;
  }
}

void Batch::for_each_part(const std::function<void(Part&)>& work) {
  const auto timed = [&](std::size_t index) {
    const Stopwatch stopwatch;
    work(*running_[index]);
    running_[index]->seconds += stopwatch.seconds();
  };
  if (uses_threads_) {
    threads_.run(running_.size(), timed);
    return;
  }
  for (std::size_t index = 0; index < running_.size(); ++index) {
    timed(index);
  }
}

void Batch::survey() {
  for_each_part([](Part& part) { part.survey = &part.simulation->survey(); });
}

void Batch::observe() {
  for_each_part([](Part& part) { part.simulation->observe(); });
}

void Batch::exchange() {
  for_each_part([](Part& part) { part.simulation->exchange(); });
}

void Batch::step() {
  for_each_part([](Part& part) { part.simulation->step(); });
  double seconds = 0;
  for (Part* part : running_) {
    seconds += std::exchange(part->seconds, 0);
  }
  uses_threads_ = seconds > kSecondsWorthThreads;
  std::ranges::sort(ended_, {}, &TrialResult::trial);
  std::erase_if(running_, [](const Part* part) { return part->simulation->done(); });
  if (!done()) {
    leader_ = running_.front()->simulation.get();
  }
}

void Batch::write_percepts(std::size_t slot, wire::Tick& tick) const {
  tick.Clear();
  for (const Part* part : running_) {
    const std::span<const Percepts> team = part->simulation->team();
    append_rows(slot < team.size() ? team[slot] : *part->survey, part->first_lane, tick);
  }
  tick.set_talk(talking());
}

void Batch::write_mind_keys(std::size_t slot, wire::Tick& tick) const {
  for (const Part& part : parts_) {
    const std::vector<RandomKey> keys = part.simulation->mind_keys(slot);
    tick.mutable_keys()->Add(keys.begin(), keys.end());
  }
}

void Batch::take_replies(std::size_t slot, const wire::Answer& answer) {
  if (running_.size() == 1) {
    from_wire(answer, leader_->inputs().replies[slot]);
    leader_->check(slot);
    return;
  }
  from_wire(answer, whole_);
  const std::size_t row_size = talking() ? 0 : scenario_.reply_size(slot);
  if (const std::string offence = objection_to_whole(slot, row_size); !offence.empty()) {
    throw PolicyError(fmt::format("{}: {}", whereabouts(slot, std::nullopt), offence));
  }
  std::size_t begin = 0;
  for (Part* part : running_) {
    Simulation& simulation = *part->simulation;
    const std::size_t end = begin + simulation.live_lanes().size();
    take_rows(whole_, begin, end, row_size, simulation.inputs().replies[slot]);
    simulation.check(slot);
    begin = end;
  }
}

std::string Batch::objection_to_whole(std::size_t slot, std::size_t row_size) {
  std::size_t rows = 0;
  for (const Part* part : running_) {
    rows += part->simulation->live_lanes().size();
  }
  if (!talking() && whole_.actions.size() != rows * row_size) {
    return fmt::format("it answered with {} numbers where {} lanes need {} each",
                       whole_.actions.size(), rows, row_size);
  }
  sort_lists(whole_);
  return objection(whole_, rows, slot, scenario_.radio_slots());
}

}  // namespace muster
