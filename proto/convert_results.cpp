#include "proto/convert_results.h"

#include <algorithm>

#include "model/scenario/scenario_file.h"

namespace muster {

wire::TrialResult to_wire(const TrialResult& result) {
  wire::TrialResult message;
  message.set_trial(result.trial);
  message.set_finished(result.finished);
  message.set_degraded(result.degraded);
  message.set_digest(result.digest);
  message.set_steps(result.steps);
  message.mutable_values()->Add(result.values.begin(), result.values.end());
  message.mutable_curve()->Add(result.curve.begin(), result.curve.end());
  message.set_messages_sent(result.messages_sent);
  message.mutable_fates()->Add(result.fates.begin(), result.fates.end());
  message.set_coordinator_absent(result.coordinator_absent);
  message.set_bytes_sent(result.bytes_sent);
  message.set_bytes_delivered(result.bytes_delivered);
  for (const auto& [name, mean] : result.logs) {
    wire::TrialResult::Log& log = *message.add_logs();
    log.set_name(name);
    log.set_mean(mean);
  }
  return message;
}

TrialResult from_wire(const wire::TrialResult& message) {
  TrialResult result{.trial = message.trial(),
                     .finished = message.finished(),
                     .degraded = message.degraded(),
                     .digest = message.digest(),
                     .steps = message.steps(),
                     .values = {message.values().begin(), message.values().end()},
                     .curve = {message.curve().begin(), message.curve().end()},
                     .messages_sent = message.messages_sent(),
                     .bytes_sent = message.bytes_sent(),
                     .bytes_delivered = message.bytes_delivered(),
                     .coordinator_absent = message.coordinator_absent()};
  for (const wire::TrialResult::Log& log : message.logs()) {
    result.logs.push_back({log.name(), log.mean()});
  }
  std::copy_n(message.fates().begin(),
              std::min<std::size_t>(message.fates_size(), kFateNames.size()), result.fates.begin());
  return result;
}

wire::Settings to_wire(const Settings& settings) {
  wire::Settings message;
  message.set_toml(settings.to_toml());
  for (const auto& [key, entry] : settings.entries()) {
    if (entry.file) {
      (*message.mutable_files())[key] = *entry.file;
    }
  }
  return message;
}

Settings from_wire(const wire::Settings& message) {
  Settings settings = parse_scenario(message.toml(), "scenario");
  for (const auto& [key, content] : message.files()) {
    Settings::Entry entry = settings.entry(key);
    entry.file = std::make_shared<const std::string>(content);
    settings.set(key, std::move(entry));
  }
  return settings;
}

}  // namespace muster
