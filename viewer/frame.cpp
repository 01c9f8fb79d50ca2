#include "viewer/frame.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "model/bytes.h"

namespace muster {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t kFateBits = 8;
static_assert(kFateNames.size() <= 1U << kFateBits);

template <class Item>
void put_rows(std::string& frame, const Rows<Item>& rows) {
  put_all(frame, rows.ends);
  put_all(frame, rows.items);
}

void put_runs(std::string& frame, const Rows<FateRun>& runs) {
  Rows<std::uint32_t> words;
  for (const auto& [first, count, fate] : runs.items) {
    words.items.insert(words.items.end(),
                       {first, count << kFateBits | static_cast<std::uint32_t>(fate)});
  }
  for (const std::uint32_t end : runs.ends) {
    words.ends.push_back(2 * end);
  }
  put_rows(frame, words);
}

void append_message(Words& words, const SentMessage& message) {
  words.insert(words.end(), {message.round, message.sender, message.to,
                             static_cast<std::uint32_t>(message.bytes.size())});
}

/// The receivers at which a message was dropped as it was sent.
FateRuns drops(const SentMessage& message, std::uint32_t radio_slots) {
  const bool broadcast = message.to == kEveryone;
  const Fate unlisted = message.oversized ? Fate::kSize : Fate::kRange;
  FateRuns runs;
  const auto add = [&](std::uint32_t first, std::uint32_t end, Fate fate) {
    if (first < end && fate != Fate::kDelivered) {
      runs.push_back({first, end - first, fate});
    }
  };
  const auto add_unlisted = [&](std::uint32_t first, std::uint32_t end) {
    add(first, std::min(end, message.sender), unlisted);
    add(std::max(first, message.sender + 1), end, unlisted);
  };
  std::uint32_t next = broadcast ? 0 : message.to;
  for (const auto& [first, count, fate] : message.verdicts) {
    add_unlisted(next, first);
    next = first + count;
    add(first, next, fate);
  }
  add_unlisted(next, broadcast ? radio_slots : message.to + 1);
  return runs;
}

Rows<float> order_rows(const TickRecord& record, std::size_t action_size) {
  Rows<float> orders{.items = record.orders};
  for (std::size_t end = action_size; action_size > 0 && end <= record.orders.size();
       end += action_size) {
    orders.ends.push_back(static_cast<std::uint32_t>(end));
  }
  return orders;
}

void add_notes(Value& facts, const std::vector<RecordedNote>& recorded) {
  Value::List notes;
  Value::List marks;
  for (const auto& [slot, text, place] : recorded) {
    if (place) {
      marks.emplace_back(
          Value::Table{{"slot", slot}, {"x", place->x}, {"y", place->y}, {"label", text}});
    } else {
      notes.emplace_back(Value::Table{{"slot", slot}, {"text", text}});
    }
  }
  facts["notes"] = notes;
  facts["marks"] = marks;
}

}  // namespace

/// The messages that arrived in a tick or were dropped in it.
struct FrameEncoder::Settled {
  Words messages;
  Rows<FateRun> fates;
};

void put_json(std::string& bytes, const Value& value) {
  std::string text = to_json(value);
  text.append(-text.size() % sizeof(std::uint32_t), ' ');
  put(bytes, static_cast<std::uint32_t>(text.size() / sizeof(std::uint32_t)));
  bytes += text;
}

std::string FrameEncoder::encode(const TickRecord& record) {
  std::string step = frame(record, settle(record), false);
  if (!record.end) {
    return step;
  }
  const TickRecord after{.trial = record.trial,
                         .tick = record.tick + 1,
                         .state = record.end->state,
                         .absences = record.absences,
                         .positions = record.end->positions};
  return step + frame(after, {}, true);
}

void FrameEncoder::skip(const TickRecord& record) { settle(record); }

FrameEncoder::Settled FrameEncoder::settle(const TickRecord& record) {
  const auto radio_slots = static_cast<std::uint32_t>(header_.radio_slots());
  Settled settled;
  for (const auto& [sent_at, round, sender, to, size, fates] : record.arrivals) {
    settled.messages.insert(settled.messages.end(), {round, sender, to, size});
    settled.fates.push_row(fates);
  }
  for (const SentMessage& message : record.messages) {
    if (const FateRuns runs = drops(message, radio_slots); !runs.empty()) {
      append_message(settled.messages, message);
      settled.fates.push_row(runs);
    }
  }
  bool sound =
      record.tick == next_tick_ && record.absences.size() == header_.slots() &&
      (record.positions.empty() || record.positions.size() == std::size_t{2} * radio_slots);
  for (const auto& [first, count, fate] : settled.fates.items) {
    sound = sound && std::uint64_t{first} + count <= radio_slots;
    totals_[static_cast<std::size_t>(fate)] += count;
  }
  if (!sound) {
    throw InputError(fmt::format("tick {} is missing or damaged", next_tick_));
  }
  ++next_tick_;
  return settled;
}

std::string FrameEncoder::frame(const TickRecord& record, const Settled& settled, bool end) const {
  Value facts = Value::Table{{"trial", record.trial},
                             {"tick", record.tick},
                             {"end", end},
                             {"cut", record.cut},
                             {"totals", Value::list_of(totals_)}};
  add_notes(facts, record.notes);
  Words absences(record.absences.size());
  std::ranges::transform(record.absences, absences.begin(),
                         [](Absence absence) { return static_cast<std::uint32_t>(absence); });
  Words sent;
  for (const SentMessage& message : record.messages) {
    append_message(sent, message);
  }

  std::string bytes;
  put_json(bytes, facts);
  put_all(bytes, record.state);
  put_all(bytes, header_.has_positions ? std::span(record.positions) : std::span<const float>());
  put_all(bytes, absences);
  put_all(bytes, record.actions);
  put_rows(bytes, order_rows(record, header_.action_size));
  put_rows(bytes, record.observations);
  put_all(bytes, record.rewards);
  put_rows(bytes, views(record));
  put_all(bytes, sent);
  put_all(bytes, settled.messages);
  put_runs(bytes, settled.fates);
  put_runs(bytes, record.links);
  return bytes;
}

Rows<float> FrameEncoder::views(const TickRecord& record) const {
  Rows<float> rows;
  const std::size_t agents = std::min(record.observations.size(), record.positions.size() / 2);
  for (std::size_t agent = 0; scenery_.view && agent < agents; ++agent) {
    rows.push_row(
        scenery_.view(agent, {record.positions[2 * agent], record.positions[2 * agent + 1]}));
  }
  return rows;
}

}  // namespace muster
