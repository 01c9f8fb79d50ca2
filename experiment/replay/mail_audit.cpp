#include "experiment/replay/mail_audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace muster {

MailAudit::MailAudit(const Scenario& scenario)
    : scenario_(scenario),
      delay_(scenario.settings.count("radio.delay")),
      max_bytes_(scenario.settings.count("radio.max_bytes")) {}

void MailAudit::check(const TickRecord& record, std::span<const Percepts> team,
                      const Umpire& umpire) {
  check_arrivals(record, team);
  check_departures(record, umpire);
}

void MailAudit::check(const TrialResult& result) const {
  if (result.messages_sent != sent_ || result.fates != fates_) {
    throw Mismatch("the counts of messages differ from the radio's rules");
  }
}

std::uint64_t MailAudit::checked() const { return std::reduce(fates_.begin(), fates_.end()); }

void MailAudit::check_arrivals(const TickRecord& record, std::span<const Percepts> team) {
  Post due;
  if (in_the_air_.size() > delay_) {
    due = std::move(in_the_air_.front());
    in_the_air_.pop_front();
  }
  std::vector<std::size_t> opened(team.size());
  for (const auto& [sender, receiver, fate] : due.through) {
    ++count(record.absences[receiver] == Absence::kNone ? Fate::kDelivered : Fate::kDead);
    const std::span<const Message> inbox = team[receiver][0].inbox;
    const std::size_t place = opened[receiver]++;
    if (place >= inbox.size() || inbox[place].sender != sender ||
        inbox[place].sent_at != due.tick ||
        !std::ranges::equal(inbox[place].bytes, due.messages[sender])) {
      throw Mismatch(fmt::format("{} was not handed the message of {}",
                                 scenario_.slot_name(receiver), scenario_.slot_name(sender)));
    }
  }
  for (std::size_t agent = 0; agent < team.size(); ++agent) {
    if (team[agent][0].inbox.size() != opened[agent]) {
      throw Mismatch(
          fmt::format("{} was handed a message that did not reach it", scenario_.slot_name(agent)));
    }
  }
}

void MailAudit::check_departures(const TickRecord& record, const Umpire& umpire) {
  const std::size_t others = scenario_.agents - 1;
  std::vector<Delivery> ruled;
  std::vector<Delivery> rulings;
  ruled.reserve(record.deliveries.size());
  for (std::uint32_t sender = 0; sender < scenario_.agents; ++sender) {
    const std::size_t bytes = record.messages[sender].size();
    sent_ += bytes > 0 ? 1 : 0;
    if (bytes > max_bytes_) {
      count(Fate::kSize) += others;
    } else if (bytes > 0) {
      umpire.rule(sender, rulings);
      count(Fate::kRange) += others - rulings.size();
      ruled.insert(ruled.end(), rulings.begin(), rulings.end());
    }
  }
  if (ruled != record.deliveries) {
    dispute(record.deliveries, ruled);
  }
  std::erase_if(ruled, [&](const Delivery& ruling) {
    count(ruling.fate) += ruling.fate == Fate::kDelivered ? 0 : 1;
    return ruling.fate != Fate::kDelivered;
  });
  in_the_air_.push_back({record.tick, record.messages, std::move(ruled)});
}

void MailAudit::dispute(std::span<const Delivery> recorded, std::span<const Delivery> ruled) const {
  const auto [claim, ruling] = std::ranges::mismatch(recorded, ruled);
  const auto pair_at = [](auto place, auto end) {
    return place == end ? std::pair(~0U, ~0U) : std::pair(place->sender, place->receiver);
  };
  const auto link = std::min(pair_at(claim, recorded.end()), pair_at(ruling, ruled.end()));
  const auto verdict = [&](auto place, auto end) {
    return place != end && pair_at(place, end) == link
               ? kFateNames[static_cast<std::size_t>(place->fate)]
               : "no verdict";
  };
  throw Mismatch(fmt::format("from {} to {} the recording has \"{}\" and the radio's rules \"{}\"",
                             scenario_.slot_name(link.first), scenario_.slot_name(link.second),
                             verdict(claim, recorded.end()), verdict(ruling, ruled.end())));
}

}  // namespace muster
