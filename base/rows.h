#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace muster {

/// Rows of any length, stored back to back. Clearing keeps the memory, so a tick allocates nothing.
template <class Item>
struct Rows {
  std::vector<Item> items;
  std::vector<std::uint32_t> ends;  ///< One past each row's last item.

  std::size_t size() const { return ends.size(); }
  bool empty() const { return ends.empty(); }

  std::span<const Item> operator[](std::size_t row) const {
    const std::uint32_t begin = row == 0 ? 0 : ends[row - 1];
    return {items.data() + begin, ends[row] - begin};
  }

  /// Ends the row of the items pushed since the last one ended.
  void close_row() { ends.push_back(static_cast<std::uint32_t>(items.size())); }

  void push_row(std::span<const Item> row) {
    items.insert(items.end(), row.begin(), row.end());
    close_row();
  }

  /// Adds empty rows until there are `rows`.
  void pad_to(std::size_t rows) { ends.resize(rows, static_cast<std::uint32_t>(items.size())); }

  void clear() {
    items.clear();
    ends.clear();
  }

  bool operator==(const Rows&) const = default;
};

}  // namespace muster
