#include "experiment/replay/frame.h"

#include "model/bytes.h"

namespace muster {
namespace {

template <class Item>
void put_rows(std::string& frame, const Rows<Item>& rows) {
  put_all(frame, rows.ends);
  put_all(frame, rows.items);
}

void put_world(std::string& frame, const World& world, std::size_t agents) {
  std::vector<float> numbers;
  world.describe(numbers);
  put_all(frame, numbers);
  numbers.clear();
  for (std::size_t agent = 0; agent < agents; ++agent) {
    const auto [x, y] = world.position(agent);
    numbers.insert(numbers.end(), {static_cast<float>(x), static_cast<float>(y)});
  }
  put_all(frame, numbers);
}

void put_inputs(std::string& frame, const TickRecord& record) {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(record.absences.size());
  for (const Absence absence : record.absences) {
    numbers.push_back(static_cast<std::uint32_t>(absence));
  }
  put_all(frame, numbers);
  numbers.clear();
  for (std::size_t agent = 0; agent < record.messages.size(); ++agent) {
    numbers.push_back(static_cast<std::uint32_t>(record.messages[agent].size()));
  }
  put_all(frame, numbers);
  put_all(frame, record.actions);
}

void put_percepts(std::string& frame, std::span<const Percepts> team) {
  Rows<float> observations;
  Rows<float> orders;
  std::vector<float> rewards;
  for (const Percepts& percepts : team) {
    observations.push_row(percepts.observations[0]);
    orders.push_row(percepts.orders);
    rewards.push_back(percepts.rewards[0]);
  }
  put_rows(frame, observations);
  put_rows(frame, orders);
  put_all(frame, rewards);
}

/// For each sender, the receivers within reach as runs of one fate: first, and 8 * count + fate.
/// A run may pass over the sender.
void put_links(std::string& frame, const Umpire& umpire, std::uint32_t agents) {
  Rows<std::uint32_t> runs;
  std::vector<Delivery> rulings;
  for (std::uint32_t sender = 0; sender < agents; ++sender) {
    if (umpire.flawless()) {
      runs.push_row(std::array{0U, 8 * agents + static_cast<std::uint32_t>(Fate::kDelivered)});
      continue;
    }
    umpire.rule(sender, rulings);
    const Delivery* previous = nullptr;
    for (const Delivery& link : rulings) {
      if (previous == nullptr || link.receiver != previous->receiver + 1 ||
          link.fate != previous->fate) {
        runs.items.insert(runs.items.end(), {link.receiver, static_cast<std::uint32_t>(link.fate)});
      }
      runs.items.back() += 8;
      previous = &link;
    }
    runs.close_row();
  }
  put_rows(frame, runs);
}

}  // namespace

std::string encode_frame(const Moment& moment, std::size_t agents) {
  const TickRecord nothing;
  std::string frame;
  put_world(frame, moment.world, agents);
  put_inputs(frame, moment.record != nullptr ? *moment.record : nothing);
  put_percepts(frame, moment.team);
  put_links(frame, moment.umpire, static_cast<std::uint32_t>(agents));
  return frame;
}

}  // namespace muster
