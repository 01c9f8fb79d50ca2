#include "experiment/replay/format_1.h"

#include <algorithm>
#include <deque>

namespace muster {
namespace {

ArrivedMessage arrival(const SentMessage& message, std::uint32_t sent_at,
                       const std::vector<Absence>& absences) {
  ArrivedMessage arrived{.sent_at = sent_at,
                         .sender = message.sender,
                         .size = static_cast<std::uint32_t>(message.bytes.size())};
  for (const auto& [first, count, fate] : message.verdicts) {
    const std::size_t end = std::min<std::size_t>(first + count, absences.size());
    for (std::uint32_t receiver = first; fate == Fate::kDelivered && receiver < end; ++receiver) {
      append(arrived.fates, receiver,
             absences[receiver] == Absence::kNone ? Fate::kDelivered : Fate::kDead);
    }
  }
  return arrived;
}

}  // namespace

void read_format_1(const Scenario& scenario, Recording& recording,
                   const std::function<void(const TickRecord&)>& take) {
  const std::size_t max_bytes = scenario.settings.count("radio.max_bytes");
  const auto transit = static_cast<std::uint32_t>(1 + scenario.settings.count("radio.delay"));
  std::deque<std::vector<SentMessage>> in_the_air;
  while (std::optional<TickRecord> record = recording.next()) {
    if (in_the_air.size() == transit) {
      for (const SentMessage& message : in_the_air.front()) {
        record->arrivals.push_back(arrival(message, record->tick - transit, record->absences));
      }
      in_the_air.pop_front();
    }
    for (SentMessage& message : record->messages) {
      message.oversized = message.bytes.size() > max_bytes;
    }
    record->cut = std::ranges::any_of(scenario.faults.cuts, [&](const FaultPlan::Cut& cut) {
      return cut.outage.covers(record->tick);
    });
    take(*record);
    in_the_air.push_back(std::move(record->messages));
  }
}

}  // namespace muster
