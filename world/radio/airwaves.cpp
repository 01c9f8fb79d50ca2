#include "world/radio/airwaves.h"

namespace muster {
namespace {

std::uint64_t& count_of(TrialResult& counts, Fate fate) {
  return counts.fates[static_cast<std::size_t>(fate)];
}

}  // namespace

void Airwaves::deliver(std::uint32_t tick, std::span<Percepts> team) const {
  const Post& due = post(tick);
  const auto sent_at = static_cast<std::uint32_t>(tick - posts_.size());
  for (const auto& [sender, receiver, fate] : due.verdicts) {
    if (fate == Fate::kDelivered) {
      const std::span<const char> bytes = due.messages[sender];
      team[receiver].inboxes.items.push_back({sender, sent_at, {bytes.data(), bytes.size()}});
    }
  }
}

Airwaves::Post& Airwaves::turn_over(std::uint32_t tick, std::span<const std::uint8_t> absent,
                                    TrialResult& counts) {
  Post& due = posts_[tick % posts_.size()];
  for (const Delivery& verdict : due.verdicts) {
    if (verdict.fate == Fate::kDelivered) {
      ++count_of(counts, absent[verdict.receiver] != 0 ? Fate::kDead : Fate::kDelivered);
    }
  }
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
  for (const Delivery& verdict : fresh.verdicts) {
    if (verdict.fate != Fate::kDelivered) {
      ++count_of(counts, verdict.fate);
    }
  }
}

}  // namespace muster
