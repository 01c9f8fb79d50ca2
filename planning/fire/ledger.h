#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace muster::fire {

/// Items in the order of their member `id`. It is a vector, since fighters mostly run through
/// theirs, and through each other's in the same order.
template <class Item>
class Ledger {
 public:
  const std::vector<Item>& items() const { return items_; }

  const Item* find(std::uint32_t id) const {
    const std::size_t place = place_of(id);
    return holds(place, id) ? &items_[place] : nullptr;
  }
  Item* find(std::uint32_t id) { return const_cast<Item*>(std::as_const(*this).find(id)); }

  /// Adds a blank item if there is none.
  Item& operator[](std::uint32_t id) {
    const std::size_t place = place_of(id);
    if (!holds(place, id)) {
      items_.insert(items_.begin() + place, Item{.id = id});
    }
    return items_[place];
  }

  void erase_if(const auto& condition) { std::erase_if(items_, condition); }

 private:
  bool holds(std::size_t place, std::uint32_t id) const {
    return place < items_.size() && items_[place].id == id;
  }

  std::size_t place_of(std::uint32_t id) const {
    if (holds(last_ + 1, id)) {
      ++last_;
    } else if (!holds(last_, id)) {
      last_ = std::ranges::lower_bound(items_, id, {}, &Item::id) - items_.begin();
    }
    return last_;
  }

  std::vector<Item> items_;
  mutable std::size_t last_ = 0;
};

}  // namespace muster::fire
