#include "world/server/switchboard.h"

#include <fmt/format.h>

#include <algorithm>

#include "proto/convert_bus.h"
#include "proto/convert_results.h"
#include "world/crashes.h"

namespace muster {
namespace {

constexpr Seconds kAssignmentPeriod = 0.25;
constexpr Seconds kTimeForBacklog = 30;

wire::FromWorld stop_frame() {
  wire::FromWorld frame;
  frame.mutable_stop();
  return frame;
}

}  // namespace

Switchboard::Switchboard(const Scenario& scenario, const Surroundings& outside, Listener listener)
    : scenario_(scenario),
      outside_(outside),
      complain_(without_repeats(outside.log)),
      listener_(std::move(listener)),
      seating_(scenario, outside),
      lines_(scenario.slots()),
      talks_(scenario.slots()) {
  *welcome_.mutable_welcome()->mutable_settings() = to_wire(scenario.shared);
}

std::string Switchboard::objection(const Envelope& envelope) {
  const bool parsed = frame_.ParseFromString(envelope.bytes);
  if (envelope.oversized) {
    return "it sent a frame over the limit of 64 MiB";
  }
  if (frame_.protocol() != wire::PROTOCOL_VERSION && (parsed || frame_.protocol() != 0)) {
    return fmt::format("it speaks protocol version {}, and the world speaks {}", frame_.protocol(),
                       static_cast<int>(wire::PROTOCOL_VERSION));
  }
  if (!parsed || frame_.body_case() == wire::ToWorld::BODY_NOT_SET) {
    return "it sent bytes that are not a ToWorld message of proto/bus.proto";
  }
  return {};
}

void Switchboard::receive(const Envelope& envelope, Seconds now) {
  const std::string offence = objection(envelope);
  std::optional<std::size_t> slot = seating_.slot_of(frame_.ticket());
  if (!offence.empty()) {
    refuse(envelope.peer, offence);
    if (!slot) {
      const auto line = std::ranges::find_if(
          lines_, [&](const Line& known) { return known.is_with(envelope.peer); });
      slot = line == lines_.end() ? slot : line - lines_.begin();
    }
    if (slot) {
      offend(*slot, offence);
    }
  } else if (dismissed_ && !frame_.has_status()) {
    outside_.send(envelope.peer, stop_frame().SerializeAsString());
  } else if (slot) {
    hear_worker(*slot, envelope, now);
  } else if (frame_.has_status()) {
    hear_host(envelope, now);
  } else if (frame_.ticket() == 0) {
    refuse(envelope.peer, "it has no ticket; `muster agent` gives each worker MUSTER_TICKET");
  }
  // What remains comes from a process that has been replaced. Its host is about to kill it.
}

void Switchboard::hear_host(const Envelope& envelope, Seconds now) {
  const std::string reason = seating_.objection(frame_.status(), envelope.role);
  if (reason.empty()) {
    report(seating_.hear(envelope.peer, frame_.status(), now));
  } else {
    refuse(envelope.peer, reason);
  }
}

void Switchboard::hear_worker(std::size_t slot, const Envelope& envelope, Seconds now) {
  if (envelope.role == (scenario_.is_coordinator(slot) ? Role::kAgent : Role::kCoordinator)) {
    refuse(envelope.peer, "its key is not for this slot");
    return;
  }
  if (frame_.has_failure()) {
    listener_.failed(slot, frame_.failure());
    return;
  }
  switch (lines_[slot].hear(envelope.peer, frame_, outside_.send, now)) {
    case Line::Heard::kHello:
      welcome(slot);
      break;
    case Line::Heard::kAnswer:
      if (frame_.answer().sequence() == Line::kWelcomeSequence) {
        note_abilities(slot, frame_.answer());
      }
      listener_.answered(slot, frame_.answer());
      break;
    case Line::Heard::kFlood:
      if (now >= backlog_until_) {
        offend(slot, "it flooded the world with frames that answer nothing");
      }
      break;
    case Line::Heard::kRepeat:
      break;
  }
}

void Switchboard::welcome(std::size_t slot) {
  wire::Welcome& welcome = *welcome_.mutable_welcome();
  welcome.set_slot(static_cast<std::uint32_t>(slot));
  welcome.set_name(scenario_.slot_name(slot));
  welcome.set_policy(scenario_.policy_of(slot).name);
  welcome.set_action_size(static_cast<std::uint32_t>(scenario_.reply_size(slot)));
  welcome.set_memory(std::string(scenario_.memory_of(slot)));
  welcome.set_crashes(needs_resets(scenario_, slot));
  ask(slot, welcome_);
}

void Switchboard::note_abilities(std::size_t slot, const wire::Answer& answer) {
  if (!answer.resets() && needs_resets(scenario_, slot)) {
    refuse_without_resets(scenario_, slot);
  }
  talks_[slot] = answer.talks();
}

void Switchboard::refuse(const std::string& peer, const std::string& reason) {
  wire::FromWorld frame;
  frame.set_refusal(reason);
  outside_.send(peer, frame.SerializeAsString());
  complain_("refused a peer: " + reason);
}

void Switchboard::offend(std::size_t slot, const std::string& how) {
  if (!dismissed_) {
    listener_.offended(slot, how);
  }
}

void Switchboard::report(const std::vector<Seating::Loss>& losses) {
  for (const Seating::Loss& loss : losses) {
    // A worker that a script started can outlive its host, and then nobody else would end it.
    std::exchange(lines_[loss.slot], {}).tell(stop_frame(), outside_.send);
  }
  for (const Seating::Loss& loss : losses) {
    listener_.lost(loss.slot, loss.how);
  }
}

void Switchboard::advance(Seconds now) {
  if (now >= next_assignment_) {
    next_assignment_ = now + kAssignmentPeriod;
    report(seating_.assign(now));
  }
  seating_.publish();
}

void Switchboard::expect_backlog(Seconds now) { backlog_until_ = now + kTimeForBacklog; }

void Switchboard::renew(std::size_t slot) {
  seating_.renew(slot);
  lines_[slot] = {};
}

void Switchboard::vacate(std::size_t slot) {
  seating_.vacate(slot);
  lines_[slot] = {};
}

std::string Switchboard::whereabouts(std::size_t slot, Seconds now) const {
  return fmt::format("{} ({})", scenario_.slot_name(slot),
                     seating_.whereabouts(slot, lines_[slot].pid(), now));
}

void Switchboard::dismiss(const std::string& error) {
  dismissed_ = true;
  for (const Line& line : lines_) {
    line.tell(stop_frame(), outside_.send);
  }
  seating_.dismiss(error);
}

}  // namespace muster
