#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/bytes.h"
#include "model/percepts.h"

namespace muster::fire {

/// Appends a list of at most `quota` items. If there are more, half are the nearest by `distance`,
/// and the rest take turns from tick to tick, so that all news gets round.
template <class Item>
void put_some(std::string& message, const std::vector<Item>& items, std::size_t quota,
              std::uint32_t tick, const auto& distance) {
  if (items.size() <= quota) {
    put_all(message, items);
    return;
  }
  std::vector<std::uint64_t> ranked;  // The distance, then the place in `items`.
  ranked.reserve(items.size());
  for (const Item& item : items) {
    ranked.push_back(static_cast<std::uint64_t>(distance(item)) << 32 | ranked.size());
  }
  const std::size_t near = (quota + 1) / 2;
  std::ranges::nth_element(ranked, ranked.begin() + near);
  std::vector<std::uint32_t> places(ranked.begin(), ranked.begin() + near);
  for (std::size_t turn = 0; turn < quota - near; ++turn) {
    places.push_back((tick * (quota - near) + turn) % items.size());
  }
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  put(message, static_cast<std::uint32_t>(places.size()));
  for (const std::uint32_t place : places) {
    put(message, items[place]);
  }
}

/// The bytes of the next list's items, without a copy. The reader is one of `message`.
template <class Item>
std::string_view take_list(const Message& message, ByteReader& reader) {
  const std::size_t size = reader.get<std::uint32_t>() * sizeof(Item);
  const std::string_view rest = message.bytes.substr(message.bytes.size() - reader.remaining());
  const std::string_view list = rest.substr(0, size);
  reader = ByteReader(rest.substr(list.size()));
  return list;
}

}  // namespace muster::fire
