#include "world/radio/channel.h"

#include <algorithm>
#include <tuple>

namespace muster {

ChannelRules::ChannelRules(const Scenario& scenario)
    : slots(scenario.radio_slots()),
      rounds(static_cast<std::uint32_t>(scenario.settings.count("radio.rounds"))),
      delay(static_cast<std::uint32_t>(scenario.settings.count("radio.delay"))),
      max_bytes(scenario.settings.count("radio.max_bytes")),
      capacity(scenario.settings.count("radio.capacity")) {}

Radio& Channel::tune(Round round) {
  now_ = round;
  radio_->tune(*space_, key_, round.tick, &losses_);
  return *radio_;
}

void Channel::send(std::uint32_t sender, std::uint32_t to, std::span<const char> bytes,
                   TickRecord* record) {
  const bool oversized = bytes.size() > rules_->max_bytes;
  ++messages_sent_;
  bytes_sent_ += bytes.size();
  if (record != nullptr) {
    record->messages.push_back({now_.number, sender, to, {bytes.begin(), bytes.end()}, oversized});
  }
  if (oversized) {
    count(Fate::kSize) += to == kEveryone ? rules_->slots - 1 : 1;
    return;
  }

  ring_.resize(std::size_t{rules_->delay + 1} * rules_->rounds);
  Packets& packets = ring_[(std::size_t{now_.tick} * rules_->rounds + now_.number) % ring_.size()];
  packets.sent = now_;
  packets.headers.push_back({sender, to});
  packets.bytes.push_row(bytes);
  ++in_the_air_;
  packets.receivers.push_row(radio_->receivers(sender, to, fates_));
  if (record != nullptr) {
    for (const Link& link : radio_->judge(sender, to)) {
      append(record->messages.back().verdicts, link.receiver, link.fate);
    }
  }
}

std::size_t Channel::broadcast_bytes(std::uint32_t sender) const {
  const auto receivers = std::ranges::count(radio_->judge(sender), Fate::kDelivered, &Link::fate);
  return most_broadcast_bytes() / rules_->slots * static_cast<std::size_t>(receivers);
}

std::size_t Channel::most_broadcast_bytes() const {
  // A growing vector has up to twice the room that it uses.
  const std::size_t on_the_way = std::size_t{rules_->delay + 1} * rules_->rounds;
  return 2 * (sizeof(Message) + on_the_way * sizeof(std::uint32_t)) * rules_->slots;
}

Channel::Packets* Channel::arriving(Round round) {
  // They were sent `delay` ticks and one round ago, which is nearly once around the ring.
  const std::size_t place = (std::size_t{round.tick} + 1) * rules_->rounds + round.number - 1;
  Packets& packets = ring_[place % ring_.size()];
  return packets.headers.empty() ? nullptr : &packets;
}

void Channel::apply_capacity(Round last) {
  for (Round round{last.tick, 0}; rules_->capacity > 0 && round.number <= last.number;
       ++round.number) {
    if (Packets* packets = arriving(round); packets != nullptr && packets->congested.empty()) {
      fill_receivers(*packets, round);
    }
  }
}

void Channel::fill_receivers(Packets& packets, Round round) {
  taken_.resize(rules_->slots);
  std::vector<std::size_t> offered = taken_;
  for (std::size_t message = 0; message < packets.headers.size(); ++message) {
    for (const std::uint32_t receiver : packets.receivers[message]) {
      offered[receiver] += packets.bytes[message].size();
    }
  }

  // Only where not all fits does the order matter.
  struct Contender {
    std::uint32_t receiver;
    std::uint32_t rank;
    std::uint32_t item;
    std::uint32_t size;
  };
  std::vector<Contender> contenders;
  const RandomKey key = derive_key(key_, purpose("congestion"),
                                   std::uint64_t{round.tick} * rules_->rounds + round.number);
  std::uint32_t item = 0;
  for (std::size_t message = 0; message < packets.headers.size(); ++message) {
    const auto [sender, to] = packets.headers[message];
    const auto size = static_cast<std::uint32_t>(packets.bytes[message].size());
    const std::uint32_t kind = to == kEveryone ? purpose("broadcast") : purpose("addressed");
    for (const std::uint32_t receiver : packets.receivers[message]) {
      if (offered[receiver] <= rules_->capacity) {
        taken_[receiver] += size;
      } else {
        const RandomKey draw = derive_key(key, kind, Link{sender, receiver}.number());
        contenders.push_back({receiver, static_cast<std::uint32_t>(draw >> 32), item, size});
      }
      ++item;
    }
  }
  std::ranges::sort(contenders, {},
                    [](const Contender& c) { return std::tuple(c.receiver, c.rank, c.item); });

  packets.congested.assign(item, 0);
  for (const Contender& contender : contenders) {
    if (taken_[contender.receiver] + contender.size <= rules_->capacity) {
      taken_[contender.receiver] += contender.size;
    } else {
      packets.congested[contender.item] = 1;
    }
  }
}

void Channel::hand_out(const Packets& packets, std::span<const std::uint8_t> talks,
                       std::optional<bool> talking, const Courier& courier) {
  const bool selective = talking || !packets.congested.empty();
  std::vector<std::uint32_t> selected;
  std::size_t item = 0;
  for (std::size_t index = 0; index < packets.headers.size(); ++index) {
    std::span<const std::uint32_t> receivers = packets.receivers[index];
    if (selective) {
      selected.clear();
      for (const std::uint32_t receiver : receivers) {
        if (packets.fits(item++) && (!talking || *talking == (talks[receiver] != 0))) {
          selected.push_back(receiver);
        }
      }
      receivers = selected;
    }
    const auto [sender, to] = packets.headers[index];
    const std::span<const char> bytes = packets.bytes[index];
    courier({sender, packets.sent.tick, {bytes.data(), bytes.size()}, to != kEveryone}, receivers);
  }
}

void Channel::deliver(Round round, std::span<const std::uint8_t> talks, const Courier& courier) {
  if (is_empty()) {
    return;
  }
  apply_capacity(round);
  const Packets* latest = arriving(round);
  if (round.number + 1 < rules_->rounds) {
    if (latest != nullptr) {
      hand_out(*latest, talks, true, courier);
    }
    return;
  }
  for (std::uint32_t earlier = 0; earlier < round.number; ++earlier) {
    if (const Packets* held = arriving({round.tick, earlier})) {
      hand_out(*held, talks, false, courier);
    }
  }
  if (latest != nullptr) {
    hand_out(*latest, talks, std::nullopt, courier);
  }
}

void Channel::settle(std::uint32_t tick, std::span<const std::uint8_t> absent, TickRecord* record) {
  if (is_empty()) {
    return;
  }
  apply_capacity({tick, rules_->rounds - 1});
  taken_.clear();
  for (std::uint32_t number = 0; number < rules_->rounds; ++number) {
    if (Packets* packets = arriving({tick, number})) {
      count_arrivals(*packets, absent, record);
      in_the_air_ -= packets->headers.size();
      packets->headers.clear();
      packets->bytes.clear();
      packets->receivers.clear();
      packets->congested.clear();
    }
  }
}

void Channel::count_arrivals(const Packets& packets, std::span<const std::uint8_t> absent,
                             TickRecord* record) {
  const bool all_delivered = record == nullptr && packets.congested.empty() &&
                             std::ranges::find(absent, 1) == absent.end();
  std::size_t item = 0;
  for (std::size_t message = 0; message < packets.headers.size(); ++message) {
    const std::span<const std::uint32_t> receivers = packets.receivers[message];
    const auto size = static_cast<std::uint32_t>(packets.bytes[message].size());
    if (all_delivered) {
      count(Fate::kDelivered) += receivers.size();
      bytes_delivered_ += size * receivers.size();
      continue;
    }
    FateRuns fates;
    for (const std::uint32_t receiver : receivers) {
      const Fate if_present = packets.fits(item++) ? Fate::kDelivered : Fate::kCongestion;
      const Fate fate = absent[receiver] != 0 ? Fate::kDead : if_present;
      ++count(fate);
      bytes_delivered_ += fate == Fate::kDelivered ? size : 0;
      if (record != nullptr) {
        append(fates, receiver, fate);
      }
    }
    if (!fates.empty()) {
      const auto [sender, to] = packets.headers[message];
      record->arrivals.push_back(
          {packets.sent.tick, packets.sent.number, sender, to, size, std::move(fates)});
    }
  }
}

void Channel::report(TrialResult& result) const {
  result.messages_sent = messages_sent_;
  result.fates = fates_;
  result.bytes_sent = bytes_sent_;
  result.bytes_delivered = bytes_delivered_;
}

}  // namespace muster
