#include "world/lane.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "world/reply_rules.h"

namespace muster {
namespace {

template <class Item>
std::span<const Item> of_row(const std::vector<Item>& items, std::uint32_t row) {
  return std::ranges::equal_range(items, row, {}, &Item::row);
}

}  // namespace

Lane::Lane(const Scenario& scenario, std::uint64_t number, const ChannelRules& rules, Radio& radio)
    : Lane(scenario, number, scenario.trial_key(number), rules, radio) {}

Lane::Lane(const Scenario& scenario, std::uint64_t number, RandomKey key, const ChannelRules& rules,
           Radio& radio)
    : trial(number),
      world(scenario.rules.make_world(key)),
      array_world(dynamic_cast<ArrayWorld*>(world.get())),
      channel(rules, radio, *world, key),
      crashes(scenario, key) {
  world->hash(digest);
}

void Lane::send(std::uint32_t slot, const Replies& replies, std::uint32_t row) {
  if (!replies.messages.empty() && !replies.messages[row].empty()) {
    channel.send(slot, kEveryone, replies.messages[row], record.get());
  }
  for (const AddressedMessage& message : of_row(replies.addressed, row)) {
    if (!message.bytes.empty()) {
      channel.send(slot, message.to, message.bytes, record.get());
    }
  }
}

bool Lane::annotate(std::uint32_t slot, const Replies& replies, std::uint32_t row) {
  for (const LoggedValue& log : of_row(replies.logs, row)) {
    Sum& sum = logs[log.name];
    sum.total += log.value;
    ++sum.count;
    if (record) {
      record->logs.push_back({slot, log.name, log.value});
    }
  }
  if (record) {
    const std::span<const Note> notes = of_row(replies.notes, row);
    for (const Note& note : notes.first(std::min(notes.size(), limits::kNotes))) {
      if (!note.place || (std::isfinite(note.place->x) && std::isfinite(note.place->y))) {
        record->notes.push_back({slot, note_text(note.text), note.place});
      }
    }
  }
  return logs.size() <= limits::kLogNames;
}

TrialResult Lane::result(std::uint32_t steps, bool degraded) const {
  Outcome outcome = world->outcome();
  TrialResult result{.trial = trial,
                     .finished = outcome.finished,
                     .degraded = degraded,
                     .digest = digest.value(),
                     .steps = steps,
                     .values = std::move(outcome.values),
                     .curve = std::move(outcome.curve),
                     .coordinator_absent = coordinator_absent};
  channel.report(result);
  for (const auto& [name, sum] : logs) {
    result.logs.push_back({name, sum.total / static_cast<double>(sum.count)});
  }
  return result;
}

}  // namespace muster
