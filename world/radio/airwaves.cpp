#include "world/radio/airwaves.h"

#include <algorithm>

namespace muster {
namespace {

std::uint64_t& count_of(TrialResult& counts, Fate fate) {
  return counts.fates[static_cast<std::size_t>(fate)];
}

}  // namespace

void Airwaves::deliver(std::uint32_t tick, std::span<Percepts> team) const {
  const Post& due = post(tick);
  const auto sent_at = static_cast<std::uint32_t>(tick - posts_.size());
  // Verdicts are in sender order.
  Message message{.sender = UINT32_MAX, .sent_at = sent_at};
  for (const auto [sender, receiver, fate] : due.verdicts) {
    if (sender != message.sender) {
      message = {sender, sent_at, {due.messages[sender].data(), due.messages[sender].size()}};
    }
    if (fate == Fate::kDelivered) {
      team[receiver].inboxes.items.emplace_back(sender, sent_at, message.bytes);
    }
  }
}

Airwaves::Post& Airwaves::turn_over(std::uint32_t tick, std::span<const std::uint8_t> absent,
                                    TrialResult& counts) {
  Post& due = posts_[tick % posts_.size()];
  std::uint64_t unheard = 0;
  if (due.passed > 0 && std::ranges::find(absent, 1) != absent.end()) {
    unheard = std::ranges::count_if(due.verdicts, [&](const Delivery& verdict) {
      return verdict.fate == Fate::kDelivered && absent[verdict.receiver] != 0;
    });
  }
  count_of(counts, Fate::kDelivered) += due.passed - unheard;
  count_of(counts, Fate::kDead) += unheard;
  due.passed = 0;
  due.messages.clear();
  due.verdicts.clear();
  return due;
}

void Airwaves::send(std::uint32_t tick, Radio& radio, TrialResult& counts) {
  Post& fresh = posts_[tick % posts_.size()];
  const std::size_t others = fresh.messages.size() - 1;
  for (std::uint32_t sender = 0; sender < fresh.messages.size(); ++sender) {
    const std::size_t bytes = fresh.messages[sender].size();
    if (bytes == 0) {
      continue;
    }
    ++counts.messages_sent;
    if (bytes > radio.max_bytes()) {
      count_of(counts, Fate::kSize) += others;
      continue;
    }
    const std::size_t earlier = fresh.verdicts.size();
    radio.judge(sender, fresh.verdicts);
    count_of(counts, Fate::kRange) += others - (fresh.verdicts.size() - earlier);
  }
  fresh.passed = fresh.verdicts.size();
  if (radio.unhindered()) {
    return;
  }
  for (const Delivery& verdict : fresh.verdicts) {
    if (verdict.fate != Fate::kDelivered) {
      ++count_of(counts, verdict.fate);
      --fresh.passed;
    }
  }
}

}  // namespace muster
