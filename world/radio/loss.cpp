#include "world/radio/loss.h"

#include <algorithm>

namespace muster {
namespace {

/// A larger team uses too few of its links in a window to pay for drawing them all.
constexpr std::size_t kLargestRememberedTeam = 128;

/// Without a branch, which losses would make unpredictable.
void mark(Link& link, std::uint32_t down) {
  const std::uint32_t lost = (link.fate == Fate::kDelivered ? 1 : 0) & down;
  link.fate = static_cast<Fate>(static_cast<std::uint32_t>(link.fate) +
                                lost * static_cast<std::uint32_t>(Fate::kLoss));
}

}  // namespace

Loss::Loss(const Settings& settings, std::size_t slots)
    : chance_(settings.number("radio.loss")), slots_(slots) {
  // A run of losses ends at the first draw that is no loss, so it lasts `burst` ticks on average.
  const double hold = settings.number("radio.burst") * (1 - chance_);
  if (possible() && hold > 1) {
    bursts_.emplace(chance_, hold);
  }
}

void Loss::tune(RandomKey trial_key, std::uint32_t tick, BurstMemory* memory) {
  tick_ = tick;
  key_ = possible() && !bursts_ ? derive_key(trial_key, purpose("loss"), tick) : trial_key;
  memory_ = bursts_ && slots_ <= kLargestRememberedTeam ? memory : nullptr;
}

Loss::Block Loss::draw(const WordPairs& links) const {
  if (bursts_) {
    return lost_ticks(*bursts_, key_, links, tick_, 1);
  }
  Block down = derive_keys(key_, purpose("radio link"), links).second;
  const auto threshold = static_cast<std::uint64_t>(chance_ * 0x1p32);
  for (std::uint32_t& word : down) {
    word = word < threshold ? 1 : 0;
  }
  return down;
}

const BurstMemory& Loss::remembered() {
  // Whole periods, where they fit, waste the fewest draws.
  const std::uint32_t period = bursts_->period();
  const std::uint32_t window =
      BurstLaw::kMostTicks - (period < BurstLaw::kMostTicks ? BurstLaw::kMostTicks % period : 0);
  if (!memory_->lost.empty() && tick_ - memory_->first_tick < window) {
    return *memory_;
  }
  memory_->first_tick = tick_ - tick_ % window;
  memory_->lost.clear();
  WordPairs links;
  for (std::size_t first = 0; first < slots_ * slots_; first += kBlock) {
    for (std::size_t lane = 0; lane < kBlock; ++lane) {
      links.first[lane] = static_cast<std::uint32_t>((first + lane) / slots_);
      links.second[lane] = static_cast<std::uint32_t>((first + lane) % slots_);
    }
    const Block lost = lost_ticks(*bursts_, key_, links, memory_->first_tick, window);
    memory_->lost.insert(memory_->lost.end(), lost.begin(), lost.end());
  }
  return *memory_;
}

void Loss::apply(std::span<Link> links) {
  if (!possible() || links.empty()) {
    return;
  }
  if (memory_ != nullptr) {
    const auto& [first_tick, lost] = remembered();
    for (Link& link : links) {
      mark(link, lost[link.receiver * slots_ + link.sender] >> (tick_ - first_tick));
    }
    return;
  }
  WordPairs numbers;
  for (std::size_t first = 0; first < links.size(); first += kBlock) {
    const std::size_t count = std::min(kBlock, links.size() - first);
    for (std::size_t lane = 0; lane < count; ++lane) {
      numbers.first[lane] = links[first + lane].receiver;
      numbers.second[lane] = links[first + lane].sender;
    }
    const Block down = draw(numbers);
    for (std::size_t lane = 0; lane < count; ++lane) {
      mark(links[first + lane], down[lane]);
    }
  }
}

void Loss::push_heard(std::uint32_t receiver, std::span<const std::uint32_t> senders,
                      Rows<std::uint32_t>& rows) {
  const std::size_t start = rows.items.size();
  rows.items.resize(start + senders.size());
  // Each sender is written, and only those that are heard are kept.
  std::uint32_t* next = rows.items.data() + start;
  if (memory_ != nullptr) {
    const std::uint32_t* lost = &remembered().lost[receiver * slots_];
    const std::uint32_t bit = 1U << (tick_ - memory_->first_tick);
    for (const std::uint32_t sender : senders) {
      *next = sender;
      next += (lost[sender] & bit) == 0 ? 1 : 0;
    }
  } else {
    WordPairs numbers;
    numbers.first.fill(receiver);
    for (std::size_t first = 0; first < senders.size(); first += kBlock) {
      const std::size_t count = std::min(kBlock, senders.size() - first);
      std::copy_n(&senders[first], count, numbers.second.begin());
      const Block down = draw(numbers);
      for (std::size_t lane = 0; lane < count; ++lane) {
        *next = numbers.second[lane];
        next += 1 - down[lane];
      }
    }
  }
  rows.items.resize(static_cast<std::size_t>(next - rows.items.data()));
  rows.close_row();
}

}  // namespace muster
