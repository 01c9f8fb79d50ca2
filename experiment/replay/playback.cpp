#include "experiment/replay/playback.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "experiment/replay/mail_audit.h"
#include "results/storage/snapshot.h"
#include "world/simulation.h"

namespace muster {
namespace {

Registry with_idle_policies(Registry registry, const Recording& recording) {
  const Settings& settings = *recording.settings();
  const Value central =
      recording.has_coordinator() && settings.has("policy") ? settings.at("policy") : Value();
  registry.loaders = {[central](const std::string& domain, const std::string& name) {
    return PolicySpec{.domain = domain, .name = name, .central = central == name};
  }};
  return registry;
}

/// Without what only policies use: saved minds, and the keys of policies that are not here. If the
/// world did depend on such a key, the digests differ.
Settings world_keys(const Registry& registry, const Settings& recorded) {
  const bool named = recorded.has("domain") && recorded.at("domain").is<std::string>();
  Settings known;
  for (const Key& key : registry.keys(named ? recorded.text("domain") : "")) {
    if (key.name != "load" && recorded.has(key.name)) {
      known.set(key.name, recorded.entry(key.name));
    }
  }
  return known;
}

void require(bool holds, const char* otherwise) {
  if (!holds) {
    throw Mismatch(otherwise);
  }
}

class Player {
 public:
  Player(const Scenario& scenario, std::uint64_t trial)
      : scenario_(scenario),
        simulation_(scenario, {trial},
                    {.trial = [this](const TrialResult& result) { result_ = result; },
                     .tick = [this](const TickRecord& record) { recomputed_ = record; }},
                    trial + 1),
        umpire_(scenario, trial),
        audit_(scenario) {}

  void play(const TickRecord& record, const std::function<void(const Moment&)>& watch) {
    check_shape(record);
    Inputs& inputs = simulation_.inputs();
    check_absences(inputs.absences, record.absences);
    inputs.absences = record.absences;
    feed_orders(record);
    const std::span<const Percepts> team = simulation_.observe();
    feed_actions(record);
    umpire_.look(simulation_.world(0), record.tick);
    audit_.check(record, team, umpire_);
    if (watch) {
      watch({record.tick, simulation_.world(0), umpire_, &record, team});
    }
    simulation_.step();
    compare(record);
  }

  Playback finish(const std::function<void(const Moment&)>& watch) {
    if (watch) {
      umpire_.look(simulation_.world(0), tick());
      watch({tick(), simulation_.world(0), umpire_});
    }
    return {simulation_.trials()[0], tick(), audit_.checked(), result_};
  }

  std::uint32_t tick() const { return simulation_.tick(); }

 private:
  void check_shape(const TickRecord& record) const {
    require(!simulation_.done(), "the recording goes on after the trial's end");
    require(record.trial == simulation_.trials()[0] && record.tick == tick(),
            "this tick is missing from the recording");
    require(record.absences.size() == scenario_.slots() &&
                record.messages.size() == scenario_.agents &&
                record.actions.size() == scenario_.agents * scenario_.rules.action_size,
            "the recorded team is not the scenario's");
  }

  void check_absences(const std::vector<Absence>& planned,
                      const std::vector<Absence>& recorded) const {
    for (std::size_t slot = 0; slot < planned.size(); ++slot) {
      if ((planned[slot] == Absence::kPlanned) != (recorded[slot] == Absence::kPlanned)) {
        throw Mismatch(fmt::format("the scenario's faults and the recording disagree about {}",
                                   scenario_.slot_name(slot)));
      }
    }
  }

  void feed_orders(const TickRecord& record) {
    if (scenario_.central && record.absences.back() == Absence::kNone) {
      simulation_.inputs().replies.back().actions = record.orders;
      simulation_.check(scenario_.agents);
    }
  }

  void feed_actions(const TickRecord& record) {
    const std::size_t width = scenario_.rules.action_size;
    for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
      if (record.absences[agent] == Absence::kNone) {
        Replies& replies = simulation_.inputs().replies[agent];
        replies.reset(width);
        std::copy_n(&record.actions[agent * width], width, replies.actions.begin());
        replies.messages.push_row(record.messages[agent]);
        simulation_.check(agent);
      }
    }
  }

  void compare(const TickRecord& record) const {
    require(std::ranges::equal(std::as_bytes(std::span(record.state)),
                               std::as_bytes(std::span(recomputed_.state))),
            "the recorded state is not the world's");
    require(record.actions == recomputed_.actions && record.orders == recomputed_.orders &&
                record.messages == recomputed_.messages,
            "one who is absent acts or speaks");
    require(record.deliveries == recomputed_.deliveries, "the radio now judges otherwise");
    require(record.digest == recomputed_.digest, "the recorded actions lead to another digest");
    require(record.last == recomputed_.last, "the trial ends at another tick");
    if (result_) {
      audit_.check(*result_);
    }
  }

  const Scenario& scenario_;
  Simulation simulation_;
  Umpire umpire_;
  MailAudit audit_;
  TickRecord recomputed_;
  std::optional<TrialResult> result_;
};

}  // namespace

std::shared_ptr<const Scenario> RecordedScenarios::of(const Recording& recording) {
  const Value::Table keys = essence(*recording.settings());
  const std::scoped_lock lock(mutex_);
  if (!latest_ || latest_essence_ != keys) {
    try {
      latest_ = std::make_shared<const Scenario>(with_idle_policies(registry_, recording),
                                                 world_keys(registry_, *recording.settings()));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", recording.path(), error.what()));
    }
    latest_essence_ = keys;
  }
  return latest_;
}

Playback play_back(const Scenario& scenario, Recording& recording,
                   const std::function<void(const Moment&)>& watch) {
  std::optional<TickRecord> record = recording.next();
  if (!record) {
    return {};
  }
  Player player(scenario, record->trial);
  for (; record; record = recording.next()) {
    const std::uint32_t tick = player.tick();
    try {
      player.play(*record, watch);
    } catch (const Mismatch& error) {
      throw Mismatch(fmt::format("{}, tick {}: {}", recording.path(), tick, error.what()));
    } catch (const PolicyError& error) {
      throw Mismatch(fmt::format("{}: {}", recording.path(), error.what()));
    }
  }
  return player.finish(watch);
}

}  // namespace muster
