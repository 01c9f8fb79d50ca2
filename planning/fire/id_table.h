#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace muster::fire {

/// A hash table of items with a member `id`, kept side by side in the order they were added. That
/// order is the same on every machine, and running through it is as fast as through a vector.
template <class Item>
class IdTable {
 public:
  using Id = decltype(Item::id);

  /// Makes room for `expected` items, a power of two.
  explicit IdTable(std::size_t expected = 16) {
    items_.reserve(expected);
    index(4 * expected);
  }

  std::size_t size() const { return items_.size(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

  void prefetch() const {
    prefetch(std::as_bytes(std::span(slots_)));
    prefetch(std::as_bytes(std::span(items_)));
  }

  const Item* find(Id id) const {
    const std::uint32_t entry = slots_[slot_of(id)];
    return entry == 0 ? nullptr : &items_[entry - 1];
  }
  Item* find(Id id) { return const_cast<Item*>(std::as_const(*this).find(id)); }

  /// The id must be new. Earlier items may move.
  Item& add(Item item) {
    items_.push_back(std::move(item));
    if (2 * items_.size() > slots_.size()) {
      index(2 * slots_.size());
    } else {
      slots_[slot_of(items_.back().id)] = static_cast<std::uint32_t>(items_.size());
    }
    return items_.back();
  }

  /// Adds a blank item if there is none.
  Item& operator[](Id id) {
    Item* item = find(id);
    return item != nullptr ? *item : add(Item{.id = id});
  }

  void erase_if(const auto& condition) {
    if (std::erase_if(items_, condition) > 0) {
      index(slots_.size());
    }
  }

 private:
  static void prefetch(std::span<const std::byte> bytes) {
    constexpr std::size_t kCacheLine = 64;
    for (std::size_t place = 0; place < bytes.size(); place += kCacheLine) {
      __builtin_prefetch(&bytes[place]);
    }
  }

  std::size_t slot_of(Id id) const {
    std::size_t slot = (id * std::uint64_t{0x9E3779B97F4A7C15}) >> shift_;
    while (slots_[slot] != 0 && items_[slots_[slot] - 1].id != id) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
  }

  void index(std::size_t slots) {
    slots_.assign(slots, 0);
    shift_ = 64 - std::countr_zero(slots);
    for (std::uint32_t place = 0; place < items_.size(); ++place) {
      slots_[slot_of(items_[place].id)] = place + 1;
    }
  }

  std::vector<Item> items_;
  std::vector<std::uint32_t> slots_;  ///< An item's place plus one, or 0.
  int shift_ = 0;
};

}  // namespace muster::fire
