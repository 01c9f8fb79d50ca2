#include "proto/convert_bus.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "model/lane_error.h"
#include "proto/convert_results.h"

namespace muster {
namespace {

/// Makes room for more items, which the caller must then write.
template <class Item>
Item* extend(google::protobuf::RepeatedField<Item>* field, std::size_t count) {
  field->Reserve(field->size() + static_cast<int>(count));
  return field->AddNAlreadyReserved(static_cast<int>(count));
}

template <class Field, class Range>
void append(Field* field, const Range& items) {
  std::ranges::copy(items, extend(field, items.size()));
}

template <class Field>
void append_shifted(Field* field, std::span<const std::uint32_t> numbers, int shift) {
  std::ranges::transform(numbers, extend(field, numbers.size()), [shift](std::uint32_t number) {
    return number + static_cast<std::uint32_t>(shift);
  });
}

void append_messages(const std::vector<Message>& messages, wire::Tick& tick) {
  const int earlier = tick.senders_size();
  std::string& bytes = *tick.mutable_packed_messages();
  std::uint32_t* sender = extend(tick.mutable_senders(), messages.size());
  std::uint32_t* sent_at = extend(tick.mutable_sent_at(), messages.size());
  std::uint32_t* end = extend(tick.mutable_packed_ends(), messages.size());
  for (const Message& message : messages) {
    bytes += message.bytes;
    *sender++ = message.sender;
    *sent_at++ = message.sent_at;
    *end++ = static_cast<std::uint32_t>(bytes.size());
  }
  if (!tick.addressed().empty() || std::ranges::any_of(messages, &Message::addressed)) {
    tick.mutable_addressed()->Resize(earlier, false);
    std::ranges::transform(messages, extend(tick.mutable_addressed(), messages.size()),
                           &Message::addressed);
  }
}

/// Call it before the rows' lanes are added.
void append_inboxes(const Percepts& percepts, wire::Tick& tick) {
  const int earlier = tick.senders_size();
  if (!percepts.inboxes.empty()) {
    tick.mutable_inbox_ends()->Resize(tick.lanes_size(), 0);
    append_shifted(tick.mutable_inbox_ends(), percepts.inboxes.ends, earlier);
    append_messages(percepts.inboxes.items, tick);
  } else if (earlier > 0) {
    std::fill_n(extend(tick.mutable_inbox_ends(), percepts.size()), percepts.size(), earlier);
  }
}

/// The same holds here. Once any row has orders, those without get zeros, and count as unordered.
void append_orders(const Percepts& percepts, wire::Tick& tick) {
  const auto add_void_orders = [&](std::size_t first, std::size_t rows, std::size_t width) {
    std::fill_n(extend(tick.mutable_orders(), rows * width), rows * width, 0.0F);
    std::uint32_t* unordered = extend(tick.mutable_unordered(), rows);
    std::iota(unordered, unordered + rows, static_cast<std::uint32_t>(first));
  };
  const auto earlier = static_cast<std::size_t>(tick.lanes_size());
  if (!percepts.orders.empty()) {
    if (tick.orders().empty()) {
      add_void_orders(0, earlier, percepts.orders.size() / percepts.size());
    }
    append(tick.mutable_orders(), percepts.orders);
    append_shifted(tick.mutable_unordered(), percepts.unordered, tick.lanes_size());
  } else if (!tick.orders().empty()) {
    add_void_orders(earlier, percepts.size(), tick.orders_size() / earlier);
  }
}

void require_matching(bool holds) {
  if (!holds) {
    throw std::runtime_error("the world sent a tick whose lists do not match");
  }
}

void read_packed(const wire::Tick& tick, std::vector<Message>& messages) {
  const std::string_view bytes = tick.packed_messages();
  require_matching(tick.senders_size() == tick.packed_ends_size() &&
                   tick.sent_at_size() == tick.packed_ends_size());
  std::uint32_t begin = 0;
  for (int index = 0; index < tick.packed_ends_size(); ++index) {
    const std::uint32_t end = tick.packed_ends(index);
    require_matching(begin <= end && end <= bytes.size());
    messages.emplace_back(tick.senders(index), tick.sent_at(index),
                          bytes.substr(begin, end - begin),
                          index < tick.addressed_size() && tick.addressed(index));
    begin = end;
  }
}

template <class Item, class Field>
void copy(std::vector<Item>& items, const Field& field) {
  items.assign(field.data(), field.data() + field.size());
}

template <class Item>
bool has_rows(const Rows<Item>& rows, std::size_t count) {
  return rows.size() == count && std::ranges::is_sorted(rows.ends) &&
         rows.ends.back() == rows.items.size();
}

}  // namespace

void append_rows(const Percepts& percepts, std::uint32_t first_lane, wire::Tick& tick) {
  tick.set_tick(percepts.tick);
  tick.set_round(percepts.round);
  if (percepts.watched > 0) {
    tick.set_watched(tick.lanes_size() + percepts.watched);
  }
  append_shifted(tick.mutable_observation_ends(), percepts.observations.ends,
                 tick.observations_size());
  append(tick.mutable_observations(), percepts.observations.items);
  append(tick.mutable_rewards(), percepts.rewards);
  append_shifted(tick.mutable_crashed(), percepts.crashed, tick.lanes_size());
  append_orders(percepts, tick);
  append_inboxes(percepts, tick);
  append_shifted(tick.mutable_lanes(), percepts.lanes, static_cast<int>(first_lane));
}

void from_wire(const wire::Tick& tick, Percepts& percepts) {
  percepts.restart(tick.tick(), {tick.lanes().data(), tick.lanes().data() + tick.lanes_size()});
  copy(percepts.observations.items, tick.observations());
  copy(percepts.observations.ends, tick.observation_ends());
  copy(percepts.rewards, tick.rewards());
  copy(percepts.orders, tick.orders());
  copy(percepts.inboxes.ends, tick.inbox_ends());
  copy(percepts.crashed, tick.crashed());
  copy(percepts.unordered, tick.unordered());
  percepts.round = tick.round();
  percepts.watched = tick.watched();
  read_packed(tick, percepts.inboxes.items);
  const std::size_t rows = percepts.size();
  const auto is_row = [&](std::uint32_t row) { return row < rows; };
  require_matching(rows > 0 && std::ranges::all_of(percepts.crashed, is_row) &&
                   std::ranges::all_of(percepts.unordered, is_row) &&
                   percepts.rewards.size() == rows && has_rows(percepts.observations, rows) &&
                   (percepts.inboxes.empty() || has_rows(percepts.inboxes, rows)));
}

void unpack_messages(wire::Tick& tick) {
  std::uint32_t begin = 0;
  for (const std::uint32_t end : tick.packed_ends()) {
    tick.add_messages()->assign(tick.packed_messages(), begin, end - begin);
    begin = end;
  }
  tick.clear_packed_messages();
  tick.clear_packed_ends();
}

void to_wire(const Replies& replies, wire::Answer& answer) {
  append(answer.mutable_actions(), replies.actions);
  for (std::size_t row = 0; row < replies.messages.size(); ++row) {
    answer.add_messages()->assign(replies.messages[row].data(), replies.messages[row].size());
  }
  for (const auto& [row, to, bytes] : replies.addressed) {
    wire::Answer::Addressed& message = *answer.add_addressed();
    message.set_row(row);
    message.set_to(to);
    message.set_data(bytes);
  }
  for (const auto& [row, name, value] : replies.logs) {
    wire::Answer::Log& log = *answer.add_logs();
    log.set_row(row);
    log.set_name(name);
    log.set_value(value);
  }
  for (const auto& [row, text, place] : replies.notes) {
    wire::Answer::Note& note = *answer.add_notes();
    note.set_row(row);
    note.set_text(text);
    write_place(place, note);
  }
}

void from_wire(const wire::Answer& answer, Replies& replies) {
  replies.reset(0);
  copy(replies.actions, answer.actions());
  for (const std::string& message : answer.messages()) {
    replies.messages.push_row(message);
  }
  for (const wire::Answer::Addressed& message : answer.addressed()) {
    replies.addressed.push_back({message.row(), message.to(), message.data()});
  }
  for (const wire::Answer::Log& log : answer.logs()) {
    replies.logs.push_back({log.row(), log.name(), log.value()});
  }
  for (const wire::Answer::Note& note : answer.notes()) {
    replies.notes.push_back({note.row(), note.text(), read_place(note)});
  }
}

void read_from_world(const std::string& bytes, const char* who, wire::FromWorld& frame) {
  if (!frame.ParseFromString(bytes)) {
    throw std::runtime_error("the world sent bytes that are not a FromWorld message");
  }
  if (frame.has_refusal()) {
    throw std::runtime_error(fmt::format("the world refused this {}: {}", who, frame.refusal()));
  }
}

wire::Failure to_wire(const std::exception& error) {
  wire::Failure failure;
  failure.set_text(error.what());
  failure.set_bad_input(dynamic_cast<const InputError*>(&error) != nullptr);
  if (const auto* in_lane = dynamic_cast<const LaneError*>(&error)) {
    failure.set_lane(in_lane->lane());
  }
  return failure;
}

void throw_failure(const wire::Failure& failure, const std::string& context) {
  if (failure.bad_input()) {
    throw InputError(context + failure.text());
  }
  throw PolicyError(context + failure.text());
}

}  // namespace muster
