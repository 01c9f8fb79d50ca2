#include "experiment/replay/frame.h"

#include "model/bytes.h"

namespace muster {
namespace {

template <class Item>
void put_rows(std::string& frame, const Rows<Item>& rows) {
  put_all(frame, rows.ends);
  put_all(frame, rows.items);
}

void put_inputs(std::string& frame, const TickRecord& record) {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(record.absences.size());
  for (const Absence absence : record.absences) {
    numbers.push_back(static_cast<std::uint32_t>(absence));
  }
  put_all(frame, numbers);
  numbers.assign(record.rewards.size(), 0);
  for (const SentMessage& message : record.messages) {
    if (message.to == kEveryone && message.sender < numbers.size()) {
      numbers[message.sender] = static_cast<std::uint32_t>(message.bytes.size());
    }
  }
  put_all(frame, numbers);
  put_all(frame, record.actions);
}

void put_percepts(std::string& frame, const Scenario& scenario, const TickRecord& record) {
  const std::size_t width = scenario.rules.action_size;
  Rows<float> orders;
  for (std::size_t agent = 0; agent < record.rewards.size(); ++agent) {
    const bool ordered = !record.orders.empty() && scenario.squad_of(agent).takes_orders;
    orders.push_row(ordered ? std::span(record.orders).subspan(agent * width, width)
                            : std::span<const float>());
  }
  put_rows(frame, record.observations);
  put_rows(frame, orders);
  put_all(frame, record.rewards);
}

/// For each sender, the receivers within reach as runs of one fate: first, and 8 * count + fate.
void put_links(std::string& frame, const Rows<FateRun>& links) {
  Rows<std::uint32_t> runs;
  for (std::size_t sender = 0; sender < links.size(); ++sender) {
    for (const auto& [first, count, fate] : links[sender]) {
      runs.items.insert(runs.items.end(), {first, 8 * count + static_cast<std::uint32_t>(fate)});
    }
    runs.close_row();
  }
  put_rows(frame, runs);
}

}  // namespace

std::string encode_frame(const Scenario& scenario, const TickRecord& record) {
  std::string frame;
  put_all(frame, record.state);
  put_all(frame, record.positions);
  put_inputs(frame, record);
  put_percepts(frame, scenario, record);
  put_links(frame, record.links);
  return frame;
}

}  // namespace muster
