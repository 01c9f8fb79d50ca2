#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "model/percepts.h"

// What a policy may send, log and note, in any domain.
namespace muster {

inline bool holds_only_actions(const Replies& replies) {
  return replies.messages.empty() && replies.addressed.empty() && replies.logs.empty() &&
         replies.notes.empty();
}

/// Puts the replies' lists in the order of their rows, and addressed messages by addressee.
void sort_lists(Replies& replies);

/// What is wrong with a slot's sorted messages and logs for `rows` lanes; empty if nothing is.
std::string objection(const Replies& replies, std::size_t rows, std::size_t slot,
                      std::size_t radio_slots);

/// The start of a note that is within the limit, without any bytes that are not UTF-8.
std::string note_text(std::string_view text);

}  // namespace muster
