#include "model/scenario/settings.h"

#include <fmt/format.h>

#include <ranges>

#include "base/error.h"

namespace muster {

const Settings::Entry& Settings::entry(std::string_view key) const {
  const auto found = entries_.find(key);
  if (found == entries_.end()) {
    throw std::out_of_range(fmt::format("the key {} is not set, or not shared with policies", key));
  }
  return found->second;
}

std::vector<double> Settings::numbers(std::string_view key) const {
  std::vector<double> numbers;
  for (const Value& item : at(key).list()) {
    numbers.push_back(item.number());
  }
  return numbers;
}

void Settings::suggest(const std::string& key, Value value) {
  entries_.try_emplace(key, Entry{.value = std::move(value)});
}

Settings Settings::take(std::string_view table) {
  const std::string prefix = std::string(table) + ".";
  Settings taken;
  for (auto next = entries_.lower_bound(prefix);
       next != entries_.end() && next->first.starts_with(prefix); next = entries_.erase(next)) {
    taken.set(next->first.substr(prefix.size()), std::move(next->second));
  }
  return taken;
}

void Settings::reject(std::string_view key, std::string_view reason) const {
  if (!has(key)) {
    throw InputError(fmt::format("{}: {}", key, reason));
  }
  constexpr std::size_t kLongestQuote = 120;
  std::string quoted = muster::to_toml(at(key));
  quoted = quoted.size() > kLongestQuote ? "" : " = " + quoted;
  const std::string where = given(key) ? entry(key).origin + ": " : "";
  throw InputError(fmt::format("{}{}{}: {}", where, key, quoted, reason));
}

std::string Settings::to_toml() const {
  std::string document;
  for (const auto& [key, entry] : entries_) {
    for (const auto part : std::views::split(key, '.')) {
      document += to_toml_key({part.begin(), part.end()}) + '.';
    }
    document.pop_back();
    document += fmt::format(" = {}\n", muster::to_toml(entry.value));
  }
  return document;
}

}  // namespace muster
