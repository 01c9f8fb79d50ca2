#include "agent/actor.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/error.h"

namespace muster {
namespace {

using RowList = std::vector<std::uint32_t>;

/// The rows that have neither an order nor a crash.
RowList rows_to_decide(const Percepts& percepts) {
  RowList rows = percepts.unordered;
  if (percepts.orders.empty()) {
    rows.resize(percepts.size());
    std::iota(rows.begin(), rows.end(), 0U);
  }
  std::erase_if(
      rows, [&](std::uint32_t row) { return std::ranges::binary_search(percepts.crashed, row); });
  return rows;
}

/// The percepts of some rows. They refer to `lanes`, which this fills.
Percepts select_rows(const Percepts& all, const RowList& rows, RowList& lanes) {
  Percepts some{.tick = all.tick, .round = all.round};
  for (const std::uint32_t row : rows) {
    lanes.push_back(all.lanes[row]);
    some.observations.push_row(all.observations[row]);
    some.rewards.push_back(all.rewards[row]);
    some.inboxes.push_row(all[row].inbox);
    some.watched += row < all.watched ? 1 : 0;
  }
  if (some.inboxes.items.empty()) {
    some.inboxes.clear();
  }
  some.lanes = lanes;
  return some;
}

template <class Item>
std::vector<Item> renumbered(std::vector<Item> items, const RowList& rows) {
  for (Item& item : items) {
    item.row = rows.at(item.row);
  }
  return items;
}

/// Puts the replies for some rows in their places among those for all `row_count`.
void merge_rows(Replies some, const RowList& rows, std::size_t row_count, Replies& all) {
  const std::size_t width = all.actions.size() / row_count;
  if (some.actions.size() != rows.size() * width ||
      (!some.messages.empty() && some.messages.size() != rows.size())) {
    throw PolicyError("its replies do not match the lanes");
  }
  for (std::size_t index = 0; index < rows.size(); ++index) {
    std::copy_n(some.actions.data() + index * width, width,
                all.actions.data() + rows[index] * width);
    if (!some.messages.empty()) {
      all.messages.pad_to(rows[index]);
      all.messages.push_row(some.messages[index]);
    }
  }
  if (!all.messages.empty()) {
    all.messages.pad_to(row_count);
  }
  all.addressed = renumbered(std::move(some.addressed), rows);
  all.logs = renumbered(std::move(some.logs), rows);
  all.notes = renumbered(std::move(some.notes), rows);
}

}  // namespace

Abilities abilities_of(const PolicyFactory& factory, std::size_t slot, std::string_view memory) {
  const std::unique_ptr<Policy> policy = factory({slot, std::array<RandomKey, 1>{}, memory});
  return {.talks = policy->talks(), .resets = policy->resets()};
}

Policy& Actor::policy() {
  if (!policy_) {
    policy_ = (*factory_)({slot_, keys_, memory_});
    crashed_.clear();
  }
  return *policy_;
}

void Actor::talk(const Percepts& percepts, Replies& replies) {
  replies.reset(0);
  play(&Policy::talk, percepts, replies);
}

void Actor::act(const Percepts& percepts, Replies& replies) {
  replies.reset(percepts.size() * reply_size_);
  if (!percepts.orders.empty()) {
    replies.actions = percepts.orders;
  }
  play(&Policy::act, percepts, replies);
}

void Actor::play(Call call, const Percepts& percepts, Replies& replies) {
  if (percepts.orders.empty() && percepts.crashed.empty()) {
    ask(call, percepts, replies);
    return;
  }
  for (const std::uint32_t row : percepts.crashed) {
    crashed_.resize(keys_.size());
    crashed_[percepts.lanes[row]] = true;
  }
  const RowList rows = rows_to_decide(percepts);
  if (rows.empty()) {
    return;
  }
  RowList lanes;
  Replies some;
  some.reset(replies.actions.size() / percepts.size() * rows.size());
  ask(call, select_rows(percepts, rows, lanes), some);
  merge_rows(std::move(some), rows, percepts.size(), replies);
}

void Actor::ask(Call call, const Percepts& percepts, Replies& replies) {
  Policy& own = policy();
  for (std::size_t row = 0; !crashed_.empty() && row < percepts.size(); ++row) {
    if (const std::uint32_t lane = percepts.lanes[row]; crashed_[lane]) {
      crashed_[lane] = false;
      own.reset(lane, {slot_, keys_, memory_});
    }
  }
  (own.*call)(percepts, replies);
}

}  // namespace muster
