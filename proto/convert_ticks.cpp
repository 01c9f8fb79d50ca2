// TickRecord's part of convert_results.h.
#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "proto/convert_results.h"

namespace muster {
namespace {

using Numbers = google::protobuf::RepeatedField<std::uint32_t>;

void require_whole(bool holds) {
  if (!holds) {
    throw InputError("a recorded tick is damaged");
  }
}

template <class Field, class Range>
void write_all(Field* field, const Range& items) {
  field->Add(items.begin(), items.end());
}

void write_runs(Numbers* numbers, const FateRuns& runs) {
  for (const auto& [first, count, fate] : runs) {
    write_all(numbers, std::array{first, count, static_cast<std::uint32_t>(fate)});
  }
}

FateRuns read_runs(const Numbers& numbers) {
  require_whole(numbers.size() % 3 == 0);
  FateRuns runs;
  for (int start = 0; start < numbers.size(); start += 3) {
    require_whole(std::size_t{numbers[start]} + numbers[start + 1] <= limits::kAgents + 1 &&
                  numbers[start + 2] < kFateNames.size());
    runs.push_back({numbers[start], numbers[start + 1], static_cast<Fate>(numbers[start + 2])});
  }
  return runs;
}

template <class Item>
Rows<Item> read_rows(std::vector<Item> items, const Numbers& ends) {
  require_whole(std::ranges::is_sorted(ends) &&
                (ends.empty() ? 0 : *ends.rbegin()) == items.size());
  return {std::move(items), {ends.begin(), ends.end()}};
}

/// The members that sent and arrived messages share.
template <class Own, class Wire>
void write_route(const Own& own, Wire& message) {
  message.set_round(own.round);
  message.set_sender(own.sender);
  if (own.to != kEveryone) {
    message.set_to(own.to);
  }
}

template <class Wire>
std::uint32_t read_addressee(const Wire& message) {
  return message.has_to() ? message.to() : kEveryone;
}

void write_first_broadcast(const SentMessage& sent, wire::TickRecord& tick) {
  while (static_cast<std::uint32_t>(tick.messages_size()) <= sent.sender) {
    tick.add_messages();
  }
  tick.set_messages(static_cast<int>(sent.sender), sent.bytes);
  if (sent.oversized) {
    tick.add_oversized(sent.sender);
  }
  for (const auto& [first, count, fate] : sent.verdicts) {
    for (std::uint32_t receiver = first; receiver < first + count; ++receiver) {
      tick.add_senders(sent.sender);
      tick.add_receivers(receiver);
      tick.add_fates(static_cast<wire::Fate>(fate));
    }
  }
}

void write_messages(const TickRecord& record, wire::TickRecord& tick) {
  for (std::size_t agent = 0; agent < record.rewards.size(); ++agent) {
    tick.add_messages();
  }
  for (const SentMessage& sent : record.messages) {
    if (sent.round == 0 && sent.to == kEveryone) {
      write_first_broadcast(sent, tick);
      continue;
    }
    wire::SentMessage& message = *tick.add_other_messages();
    write_route(sent, message);
    message.set_data(sent.bytes);
    message.set_oversized(sent.oversized);
    write_runs(message.mutable_runs(), sent.verdicts);
  }
  for (const ArrivedMessage& arrived : record.arrivals) {
    wire::ArrivedMessage& message = *tick.add_arrivals();
    write_route(arrived, message);
    message.set_sent_at(arrived.sent_at);
    message.set_size(arrived.size);
    write_runs(message.mutable_runs(), arrived.fates);
  }
}

std::vector<SentMessage> read_first_broadcasts(const wire::TickRecord& tick) {
  require_whole(tick.senders_size() == tick.fates_size() &&
                tick.receivers_size() == tick.fates_size());
  std::vector<SentMessage> messages;
  for (const std::string& bytes : tick.messages()) {
    messages.push_back({.sender = static_cast<std::uint32_t>(messages.size()), .bytes = bytes});
  }
  for (const std::uint32_t sender : tick.oversized()) {
    require_whole(sender < messages.size());
    messages[sender].oversized = true;
  }
  for (int index = 0; index < tick.fates_size(); ++index) {
    require_whole(tick.senders(index) < messages.size() &&
                  tick.receivers(index) <= limits::kAgents &&
                  static_cast<std::size_t>(tick.fates(index)) < kFateNames.size());
    append(messages[tick.senders(index)].verdicts, tick.receivers(index),
           static_cast<Fate>(tick.fates(index)));
  }
  std::erase_if(messages, [](const SentMessage& sent) {
    return sent.bytes.empty() && sent.verdicts.empty();
  });
  return messages;
}

void read_messages(const wire::TickRecord& tick, TickRecord& record) {
  record.messages = read_first_broadcasts(tick);
  for (const wire::SentMessage& message : tick.other_messages()) {
    record.messages.push_back({message.round(), message.sender(), read_addressee(message),
                               message.data(), message.oversized(), read_runs(message.runs())});
  }
  std::ranges::stable_sort(record.messages, {}, [](const SentMessage& sent) {
    return std::pair(sent.round, sent.sender);
  });
  for (const wire::ArrivedMessage& message : tick.arrivals()) {
    record.arrivals.push_back({message.sent_at(), message.round(), message.sender(),
                               read_addressee(message), message.size(), read_runs(message.runs())});
  }
}

}  // namespace

wire::TickRecord to_wire(const TickRecord& record) {
  wire::TickRecord tick;
  tick.set_trial(record.trial);
  tick.set_tick(record.tick);
  write_all(tick.mutable_state(), record.state);
  for (const Absence absence : record.absences) {
    tick.add_absences(static_cast<wire::Absence>(absence));
  }
  write_all(tick.mutable_orders(), record.orders);
  write_all(tick.mutable_actions(), record.actions);
  write_messages(record, tick);
  tick.set_digest(record.digest);
  tick.set_last(record.last);
  write_all(tick.mutable_positions(), record.positions);
  write_all(tick.mutable_observations(), record.observations.items);
  write_all(tick.mutable_observation_ends(), record.observations.ends);
  write_all(tick.mutable_rewards(), record.rewards);
  write_runs(tick.mutable_link_runs(), record.links.items);
  write_all(tick.mutable_link_ends(), record.links.ends);
  tick.set_cut(record.cut);
  for (const auto& [slot, text, place] : record.notes) {
    wire::TickRecord::Note& note = *tick.add_notes();
    note.set_slot(slot);
    note.set_text(text);
    write_place(place, note);
  }
  for (const auto& [slot, name, value] : record.logs) {
    wire::TickRecord::Log& log = *tick.add_logs();
    log.set_slot(slot);
    log.set_name(name);
    log.set_value(value);
  }
  if (record.end) {
    write_all(tick.mutable_end()->mutable_state(), record.end->state);
    write_all(tick.mutable_end()->mutable_positions(), record.end->positions);
    *tick.mutable_end()->mutable_result() = to_wire(record.end->result);
  }
  return tick;
}

TickRecord from_wire(const wire::TickRecord& tick) {
  TickRecord record{
      .trial = tick.trial(),
      .tick = tick.tick(),
      .state = {tick.state().begin(), tick.state().end()},
      .orders = {tick.orders().begin(), tick.orders().end()},
      .actions = {tick.actions().begin(), tick.actions().end()},
      .digest = tick.digest(),
      .last = tick.last(),
      .positions = {tick.positions().begin(), tick.positions().end()},
      .observations = read_rows<float>({tick.observations().begin(), tick.observations().end()},
                                       tick.observation_ends()),
      .rewards = {tick.rewards().begin(), tick.rewards().end()},
      .links = read_rows(read_runs(tick.link_runs()), tick.link_ends()),
      .cut = tick.cut()};
  for (const int absence : tick.absences()) {
    require_whole(wire::Absence_IsValid(absence));
    record.absences.push_back(static_cast<Absence>(absence));
  }
  read_messages(tick, record);
  for (const wire::TickRecord::Note& note : tick.notes()) {
    record.notes.push_back({note.slot(), note.text(), read_place(note)});
  }
  for (const wire::TickRecord::Log& log : tick.logs()) {
    record.logs.push_back({log.slot(), log.name(), log.value()});
  }
  if (tick.has_end()) {
    const wire::TickRecord::End& end = tick.end();
    record.end = {{end.state().begin(), end.state().end()},
                  {end.positions().begin(), end.positions().end()},
                  from_wire(end.result())};
  }
  return record;
}

}  // namespace muster
