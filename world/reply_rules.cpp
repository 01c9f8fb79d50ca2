#include "world/reply_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cmath>

#include "base/limits.h"

namespace muster {
namespace {

constexpr const char* kOverLimit = "it sent a message over the limit of 64 KiB";

std::string valid_utf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.data(), text.data() + text.size());
}

std::pair<std::uint32_t, std::uint32_t> row_and_addressee(const AddressedMessage& message) {
  return {message.row, message.to};
}

template <class Item, class Key>
void sort_by(std::vector<Item>& items, const Key& key) {
  if (!std::ranges::is_sorted(items, {}, key)) {
    std::ranges::stable_sort(items, {}, key);
  }
}

std::string broadcast_objection(const Rows<char>& messages, std::size_t rows) {
  if (messages.empty()) {
    return {};
  }
  if (messages.size() != rows || !std::ranges::is_sorted(messages.ends) ||
      messages.ends.back() != messages.items.size()) {
    return "its messages do not match the lanes";
  }
  for (std::size_t row = 0; row < rows; ++row) {
    if (messages[row].size() > limits::kMessageBytes) {
      return kOverLimit;
    }
  }
  return {};
}

std::string address_objection(const std::vector<AddressedMessage>& messages, std::size_t slot,
                              std::size_t radio_slots) {
  for (const AddressedMessage& message : messages) {
    if (message.to == slot) {
      return "it addressed a message to itself";
    }
    if (message.to >= radio_slots) {
      return fmt::format("it addressed a message to slot {}, and the radio has slots 0 to {}",
                         message.to, radio_slots - 1);
    }
    if (message.bytes.size() > limits::kMessageBytes) {
      return kOverLimit;
    }
  }
  const auto twice = std::ranges::adjacent_find(messages, {}, row_and_addressee);
  return twice == messages.end()
             ? std::string()
             : fmt::format("it addressed two messages to slot {} in one round", twice->to);
}

bool is_log_name(const std::string& name) {
  const auto is_control = [](unsigned char byte) { return byte < 0x20 || byte == 0x7f; };
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  return !name.empty() && name.size() <= limits::kLogNameBytes &&
         std::ranges::none_of(name, is_control) &&
         (std::ranges::all_of(name, is_ascii) || valid_utf8(name) == name);
}

std::string log_objection(const std::vector<LoggedValue>& logs) {
  for (const LoggedValue& log : logs) {
    if (!is_log_name(log.name)) {
      return fmt::format(
          "it logged under a name that is not 1 to {} bytes of UTF-8 without control characters",
          limits::kLogNameBytes);
    }
    if (!std::isfinite(log.value)) {
      return fmt::format("it logged NaN or infinity under \"{}\"", log.name);
    }
  }
  return {};
}

}  // namespace

void sort_lists(Replies& replies) {
  sort_by(replies.addressed, row_and_addressee);
  sort_by(replies.logs, &LoggedValue::row);
  sort_by(replies.notes, &Note::row);
}

std::string objection(const Replies& replies, std::size_t rows, std::size_t slot,
                      std::size_t radio_slots) {
  if ((!replies.addressed.empty() && replies.addressed.back().row >= rows) ||
      (!replies.logs.empty() && replies.logs.back().row >= rows)) {
    return "it sent or logged in a row that the tick does not have";
  }
  std::string found = broadcast_objection(replies.messages, rows);
  if (found.empty()) {
    found = address_objection(replies.addressed, slot, radio_slots);
  }
  return found.empty() ? log_objection(replies.logs) : found;
}

std::string note_text(std::string_view text) {
  return valid_utf8(text.substr(0, limits::kNoteBytes));
}

}  // namespace muster
