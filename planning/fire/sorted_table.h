#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace muster::fire {

/// Items in the order of their member `id`. It is a vector, since fighters mostly run through
/// theirs, and through each other's in the same order.
template <class Item>
class SortedTable {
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

  /// Runs once through the bytes of another table's items. It calls `update(own, other)` for an id
  /// that both have, and adds the others that it `admits`. Items out of order are ignored.
  void merge(std::string_view bytes, const auto& update, const auto& admits) {
    std::vector<Item> fresh;
    auto own = items_.begin();
    const auto end = items_.end();
    for (std::uint64_t lowest = 0; bytes.size() >= sizeof(Item);
         bytes.remove_prefix(sizeof(Item))) {
      Item other;
      bytes.copy(reinterpret_cast<char*>(&other), sizeof other);
      if (other.id < lowest) {
        continue;
      }
      lowest = std::uint64_t{other.id} + 1;
      if (own != end && own->id < other.id) {
        own = seek(own + 1, end, other.id);
      }
      if (own != end && own->id == other.id) {
        update(*own++, other);
      } else if (admits(other)) {
        fresh.push_back(other);
      }
    }
    insert(fresh);
  }

  void erase_if(const auto& condition) { std::erase_if(items_, condition); }

 private:
  /// From the back, so that no item moves twice.
  void insert(const std::vector<Item>& ascending) {
    items_.resize(items_.size() + ascending.size());
    auto unmoved = items_.end() - std::ssize(ascending);
    auto moved = items_.end();
    for (auto item = ascending.rbegin(); item != ascending.rend(); ++item) {
      const auto place = std::ranges::lower_bound(items_.begin(), unmoved, item->id, {}, &Item::id);
      moved = std::move_backward(place, unmoved, moved) - 1;
      *moved = *item;
      unmoved = place;
    }
  }

  /// A lower bound that is found the sooner the nearer it is to `first`.
  static auto seek(auto first, auto end, std::uint32_t id) {
    std::ptrdiff_t step = 1;
    for (; step <= end - first && first[step - 1].id < id; step *= 2) {
      first += step;
    }
    return std::ranges::lower_bound(first, first + std::min(step - 1, end - first), id, {},
                                    &Item::id);
  }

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
