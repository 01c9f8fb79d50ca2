#include "proto/convert_results.h"

#include <algorithm>

#include "base/error.h"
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
                     .messages_sent = message.messages_sent()};
  std::copy_n(message.fates().begin(),
              std::min<std::size_t>(message.fates_size(), kFateNames.size()), result.fates.begin());
  return result;
}

wire::TickRecord to_wire(const TickRecord& record) {
  wire::TickRecord message;
  message.set_trial(record.trial);
  message.set_tick(record.tick);
  message.mutable_state()->Add(record.state.begin(), record.state.end());
  for (const Absence absence : record.absences) {
    message.add_absences(static_cast<wire::Absence>(absence));
  }
  message.mutable_orders()->Add(record.orders.begin(), record.orders.end());
  message.mutable_actions()->Add(record.actions.begin(), record.actions.end());
  for (std::size_t agent = 0; agent < record.messages.size(); ++agent) {
    message.add_messages()->assign(record.messages[agent].begin(), record.messages[agent].end());
  }
  for (const Delivery& delivery : record.deliveries) {
    message.add_senders(delivery.sender);
    message.add_receivers(delivery.receiver);
    message.add_fates(static_cast<wire::Fate>(delivery.fate));
  }
  message.set_digest(record.digest);
  message.set_last(record.last);
  return message;
}

TickRecord from_wire(const wire::TickRecord& message) {
  if (message.senders_size() != message.fates_size() ||
      message.receivers_size() != message.fates_size() ||
      !std::ranges::all_of(message.fates(), wire::Fate_IsValid) ||
      !std::ranges::all_of(message.absences(), wire::Absence_IsValid)) {
    throw InputError("a recorded tick is damaged");
  }
  TickRecord record{.trial = message.trial(),
                    .tick = message.tick(),
                    .state = {message.state().begin(), message.state().end()},
                    .orders = {message.orders().begin(), message.orders().end()},
                    .actions = {message.actions().begin(), message.actions().end()},
                    .digest = message.digest(),
                    .last = message.last()};
  for (const int absence : message.absences()) {
    record.absences.push_back(static_cast<Absence>(absence));
  }
  for (const std::string& bytes : message.messages()) {
    record.messages.push_row(bytes);
  }
  for (int index = 0; index < message.fates_size(); ++index) {
    record.deliveries.push_back({message.senders(index), message.receivers(index),
                                 static_cast<Fate>(message.fates(index))});
  }
  return record;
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
