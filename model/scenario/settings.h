#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

namespace muster {

/// Scenario keys by dotted name. Look-ups are slow: read them once, into a struct of your own.
class Settings {
 public:
  struct Entry {
    Value value;
    std::string origin;  ///< "file:line" or "command line"; empty for a default.
    std::string folder;  ///< What a relative path is relative to; empty for the current folder.
    std::shared_ptr<const std::string> file;  ///< The content, if the key names a file.
    Value suggested;  ///< The default that `value` stands in place of, if one was suggested.
  };
  using Entries = std::map<std::string, Entry, std::less<>>;

  bool has(std::string_view key) const { return entries_.contains(key); }
  /// Whether the user set the key, as opposed to a default.
  bool given(std::string_view key) const { return has(key) && !entry(key).origin.empty(); }

  const Entry& entry(std::string_view key) const;
  const Value& at(std::string_view key) const { return entry(key).value; }
  bool flag(std::string_view key) const { return at(key).flag(); }
  std::int64_t integer(std::string_view key) const { return at(key).integer(); }
  std::size_t count(std::string_view key) const { return static_cast<std::size_t>(integer(key)); }
  double number(std::string_view key) const { return at(key).number(); }
  const std::string& text(std::string_view key) const { return at(key).text(); }
  std::vector<double> numbers(std::string_view key) const;
  /// The content of the file that the key names.
  const std::string& file(std::string_view key) const { return *entry(key).file; }

  void set(const std::string& key, Entry entry) { entries_[key] = std::move(entry); }
  /// Changes the value and keeps where it came from.
  void set(const std::string& key, Value value) { entries_[key].value = std::move(value); }
  /// Sets a default: a key that has a value keeps it.
  void suggest(const std::string& key, Value value);
  void erase(const std::string& key) { entries_.erase(key); }
  /// Removes the keys of `table` and returns them without that prefix.
  Settings take(std::string_view table);

  /// Throws InputError that names the key, its value and where it was set.
  [[noreturn]] void reject(std::string_view key, std::string_view reason) const;

  const Entries& entries() const { return entries_; }
  /// One `dotted.key = value` line for each key.
  std::string to_toml() const;

 private:
  Entries entries_;
};

/// The parts of a dotted key. A part with a dot of its own stands in quotes: `params."lr.actor"`.
std::vector<std::string> split_key(std::string_view key);
std::string join_key(const std::vector<std::string>& parts);

}  // namespace muster
