#include "model/scenario/settings.h"

#include <fmt/format.h>

#include <boost/tokenizer.hpp>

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
  Entry& entry = entries_.try_emplace(key, Entry{.value = value}).first->second;
  if (entry.suggested.empty()) {
    entry.suggested = std::move(value);
  }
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
    for (const std::string& part : split_key(key)) {
      document += to_toml_key(part) + '.';
    }
    document.pop_back();
    document += fmt::format(" = {}\n", muster::to_toml(entry.value));
  }
  return document;
}

std::vector<std::string> split_key(std::string_view key) {
  const std::string text(key);
  using Separator = boost::escaped_list_separator<char>;
  const boost::tokenizer<Separator> parts(text, Separator("", ".", "\""));
  return {parts.begin(), parts.end()};
}

std::string join_key(const std::vector<std::string>& parts) {
  std::string key;
  for (const std::string& part : parts) {
    key += key.empty() ? "" : ".";
    key += part.find('.') == std::string::npos ? part : '"' + part + '"';
  }
  return key;
}

}  // namespace muster
