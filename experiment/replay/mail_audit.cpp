#include "experiment/replay/mail_audit.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace muster {
namespace {

template <class Visit>
void for_each_receiver(const FateRuns& runs, const Visit& visit) {
  for (const auto& [first, count, fate] : runs) {
    for (std::uint32_t receiver = first; receiver < first + count; ++receiver) {
      visit(receiver, fate);
    }
  }
}

}  // namespace

MailAudit::MailAudit(const Scenario& scenario, std::uint64_t trial)
    : scenario_(scenario),
      trial_key_(scenario.trial_key(trial)),
      rounds_(scenario.settings.count("radio.rounds")),
      delay_(scenario.settings.count("radio.delay")),
      max_bytes_(scenario.settings.count("radio.max_bytes")),
      capacity_(scenario.settings.count("radio.capacity")) {}

void MailAudit::check_sent(const TickRecord& record, const RadioJudge& judge) {
  room_.assign(scenario_.radio_slots(), capacity_);
  arrivals_.clear();
  for (const SentMessage& message : record.messages) {
    const bool fits = message.bytes.size() <= max_bytes_;
    const FateRuns ruled =
        fits && !message.bytes.empty() ? judge.verdicts(message.sender, message.to) : FateRuns();
    if (ruled != message.verdicts) {
      dispute(message, ruled);
    }
    ++counts_.messages_sent;
    counts_.bytes_sent += message.bytes.size();
    std::size_t unreached = message.to == kEveryone ? scenario_.radio_slots() - 1 : 1;
    for (const FateRun& run : ruled) {
      unreached -= run.count;
      count(run.fate) += run.fate == Fate::kDelivered ? 0 : run.count;
    }
    count(fits ? Fate::kRange : Fate::kSize) += unreached;
    in_flight_[(record.tick + delay_) * rounds_ + message.round + 1].push_back(
        {record.tick, message});
  }
}

MailAudit::Mail MailAudit::admit(Mail mail, std::uint32_t receiver, std::uint64_t exchange) {
  if (capacity_ == 0) {
    return mail;
  }
  const RandomKey key = derive_key(trial_key_, purpose("congestion"), exchange);
  std::multimap<std::uint64_t, const InFlight*> queue;
  for (const InFlight* flight : mail) {
    const SentMessage& message = flight->message;
    const std::uint64_t link = (std::uint64_t{message.sender} << 32) + receiver;
    queue.emplace(
        derive_key(key, purpose(message.to == kEveryone ? "broadcast" : "addressed"), link) >> 32,
        flight);
  }
  mail.clear();
  for (const auto& [rank, flight] : queue) {
    if (flight->message.bytes.size() <= room_[receiver]) {
      room_[receiver] -= flight->message.bytes.size();
      mail.push_back(flight);
    }
  }
  std::ranges::sort(mail);
  return mail;
}

void MailAudit::check_inboxes(const TickRecord& record, std::uint32_t round,
                              std::span<const Percepts> team) {
  const std::uint64_t exchange = record.tick * rounds_ + round;
  const std::vector<InFlight> due = std::move(in_flight_[exchange]);
  in_flight_.erase(exchange);
  std::vector<Mail> offered(team.size());
  for (const InFlight& flight : due) {
    for_each_receiver(flight.message.verdicts, [&](std::uint32_t receiver, Fate fate) {
      if (fate == Fate::kDelivered) {
        offered[receiver].push_back(&flight);
      }
    });
  }

  const auto same = [](const InFlight* flight, const Message& handed) {
    return handed.sender == flight->message.sender && handed.sent_at == flight->sent_at &&
           handed.bytes == flight->message.bytes &&
           handed.addressed == (flight->message.to != kEveryone);
  };
  std::vector<FateRuns> fates(due.size());
  for (std::uint32_t receiver = 0; receiver < team.size(); ++receiver) {
    const Mail admitted = admit(offered[receiver], receiver, exchange);
    if (!std::ranges::equal(admitted, team[receiver][0].inbox, same)) {
      throw Mismatch(fmt::format("{} was not handed exactly the messages that reached it",
                                 scenario_.slot_name(receiver)));
    }
    const bool has_left = scenario_.rules.agents_leave && receiver < scenario_.agents &&
                          !is_in_world(team[receiver][0].observation);
    for (const InFlight* flight : offered[receiver]) {
      Fate fate = Fate::kDelivered;
      if (record.absences[receiver] != Absence::kNone || has_left) {
        fate = Fate::kDead;
      } else if (!std::ranges::binary_search(admitted, flight)) {
        fate = Fate::kCongestion;
      } else {
        counts_.bytes_delivered += flight->message.bytes.size();
      }
      ++count(fate);
      append(fates[static_cast<std::size_t>(flight - due.data())], receiver, fate);
    }
  }

  for (std::size_t index = 0; index < due.size(); ++index) {
    const auto& [sent_at, message] = due[index];
    if (!fates[index].empty()) {
      arrivals_.push_back({sent_at, message.round, message.sender, message.to,
                           static_cast<std::uint32_t>(message.bytes.size()), fates[index]});
    }
  }
}

void MailAudit::check_arrivals(const std::vector<ArrivedMessage>& arrivals) const {
  if (arrivals != arrivals_) {
    throw Mismatch("the arrivals differ from the radio's rules");
  }
}

void MailAudit::check_links(const Rows<FateRun>& links, const RadioJudge& judge) const {
  for (std::uint32_t sender = 0; !judge.flawless() && sender < links.size(); ++sender) {
    if (!std::ranges::equal(links[sender], judge.verdicts(sender))) {
      throw Mismatch(fmt::format("the links of {} differ from the radio's rules",
                                 scenario_.slot_name(sender)));
    }
  }
}

void MailAudit::check_counts(const TrialResult& result) const {
  if (result.messages_sent != counts_.messages_sent || result.fates != counts_.fates ||
      result.bytes_sent != counts_.bytes_sent ||
      result.bytes_delivered != counts_.bytes_delivered) {
    throw Mismatch("the counts of messages differ from the radio's rules");
  }
}

std::uint64_t MailAudit::checked() const {
  return std::reduce(counts_.fates.begin(), counts_.fates.end());
}

void MailAudit::dispute(const SentMessage& recorded, const FateRuns& ruled) const {
  struct Opinions {
    std::string_view recorded = "no verdict";
    std::string_view ruled = "no verdict";
  };
  std::map<std::uint32_t, Opinions> opinions;
  for_each_receiver(recorded.verdicts, [&](std::uint32_t receiver, Fate fate) {
    opinions[receiver].recorded = kFateNames[static_cast<std::size_t>(fate)];
  });
  for_each_receiver(ruled, [&](std::uint32_t receiver, Fate fate) {
    opinions[receiver].ruled = kFateNames[static_cast<std::size_t>(fate)];
  });
  const std::string sender = scenario_.slot_name(recorded.sender);
  for (const auto& [receiver, opinion] : opinions) {
    if (opinion.recorded != opinion.ruled) {
      throw Mismatch(
          fmt::format("from {} to {} the recording has \"{}\" and the radio's rules \"{}\"", sender,
                      scenario_.slot_name(receiver), opinion.recorded, opinion.ruled));
    }
  }
  throw Mismatch(fmt::format("the verdicts on a message of {} are out of order", sender));
}

}  // namespace muster
