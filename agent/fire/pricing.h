#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "agent/fire/intelligence.h"
#include "planning/fire/crews.h"

namespace muster::fire {

/// Keeps the `count` items of the lowest rank, in no particular order. No two ranks may be equal.
template <class Item>
void keep_least(std::vector<Item>& items, std::size_t count, const auto& rank) {
  if (items.size() > count) {
    std::ranges::nth_element(items, items.begin() + count, {}, rank);
    items.resize(count);
  }
}

/// The open aims of the group and those nearest to the fighter, ascending. One who is `busy` does
/// not look far for unseen streets.
std::vector<Aim> shortlist(const Intelligence& known, std::span<const Claim> group, bool busy);

/// A task for each of the open, ascending aims, as if the group withdrew its claims now.
std::vector<Task> price(const Intelligence& known, std::span<const Aim> aims,
                        std::span<const Claim> group);

}  // namespace muster::fire
