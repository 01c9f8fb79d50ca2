#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace muster {

static_assert(std::endian::native == std::endian::little, "Muster's formats are little-endian");

/// Appends the bytes of a number, or of a struct without padding, to a message or a saved mind.
template <class Item>
  requires std::is_trivially_copyable_v<Item>
void put(std::string& bytes, const Item& item) {
  bytes.append(reinterpret_cast<const char*>(&item), sizeof item);
}

/// Appends a count and then the items.
template <class Range>
void put_all(std::string& bytes, const Range& items) {
  const auto raw = std::as_bytes(std::span(items));
  put(bytes, static_cast<std::uint32_t>(std::size(items)));
  bytes.append(reinterpret_cast<const char*>(raw.data()), raw.size());
}

/// Reads what `put` and `put_all` wrote. Bytes may come from any policy, so reading past the end
/// is safe: it gives zeros or nothing, and `ok()` turns false.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <class Item>
  Item get() {
    Item item{};
    copy(&item, sizeof item);
    return item;
  }

  template <class Item>
  std::vector<Item> get_all() {
    const std::size_t count = get<std::uint32_t>();
    std::vector<Item> items(has(count * sizeof(Item)) ? count : 0);
    copy(items.data(), items.size() * sizeof(Item));
    return items;
  }

  std::string get_text() {
    const std::vector<char> letters = get_all<char>();
    return {letters.begin(), letters.end()};
  }

  bool ok() const { return ok_; }
  std::size_t remaining() const { return rest_.size(); }

 private:
  bool has(std::size_t size) {
    ok_ = ok_ && size <= rest_.size();
    return ok_;
  }

  void copy(void* target, std::size_t size) {
    if (size > 0 && has(size)) {
      std::memcpy(target, rest_.data(), size);
      rest_.remove_prefix(size);
    }
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace muster
