#include "experiment/replay/playback.h"

#include <fmt/format.h>

#include "base/error.h"
#include "experiment/replay/trial_check.h"
#include "model/scenario/resolve.h"
#include "results/storage/snapshot.h"

namespace muster {
namespace {

Registry with_idle_policies(Registry registry, const Recording& recording) {
  const Settings& settings = recording.header()->settings;
  const Value central =
      recording.header()->central && settings.has("policy") ? settings.at("policy") : Value();
  registry.loaders = {[central](const std::string& domain, const std::string& name) {
    return PolicySpec{.domain = domain,
                      .name = name,
                      .central = central == name,
                      .resolve = [](Settings&, const std::string&, PolicySpec&) {}};
  }};
  return without_attaching(std::move(registry));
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

}  // namespace

std::shared_ptr<const Scenario> RecordedScenarios::of(const Recording& recording) {
  const Value::Table keys = identifying_keys(recording.header()->settings);
  const std::scoped_lock lock(mutex_);
  if (!latest_ || latest_keys_ != keys) {
    try {
      latest_ =
          std::make_shared<const Scenario>(with_idle_policies(registry_, recording),
                                           world_keys(registry_, recording.header()->settings));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", recording.path(), error.what()));
    }
    latest_keys_ = keys;
  }
  return latest_;
}

Playback play_back(const Scenario& scenario, Recording& recording,
                   const std::function<void(const TickRecord&)>& watch) {
  std::optional<TickRecord> record = recording.next();
  if (!record) {
    return {};
  }
  const std::uint64_t trial = record->trial;
  TrialCheck check(scenario, trial);
  for (; record; record = recording.next()) {
    const std::uint32_t tick = check.tick();
    try {
      const TickRecord& checked = check.play(*record);
      if (watch) {
        watch(checked);
      }
    } catch (const Mismatch& error) {
      throw Mismatch(fmt::format("{}, tick {}: {}", recording.path(), tick, error.what()));
    } catch (const PolicyError& error) {
      throw Mismatch(fmt::format("{}: {}", recording.path(), error.what()));
    }
  }
  return {trial, check.tick(), check.deliveries(), check.result()};
}

}  // namespace muster
