#include "agent/host.h"

#include <set>

#include "base/version.h"
#include "proto/convert_bus.h"

namespace muster {

Host::Host(wire::Status identity, Processes processes)
    : identity_(std::move(identity)), processes_(std::move(processes)) {
  identity_.set_version(muster_version());
}

void Host::receive(const std::string& bytes) {
  wire::FromWorld frame;
  read_from_world(bytes, "host", frame);
  const wire::Roster& roster = frame.roster();
  if (frame.has_roster() && !roster.unchanged() && !roster_.finished() &&
      (roster.world() != roster_.world() || roster.revision() > roster_.revision())) {
    carry_out(roster);
  }
}

void Host::carry_out(const wire::Roster& roster) {
  roster_ = roster;
  has_news_ = true;
  std::set<std::uint64_t> wanted;
  for (const wire::Roster::Seat& seat : roster.seats()) {
    wanted.insert(seat.ticket());
  }
  std::erase_if(children_, [&](const auto& child) {
    if (!wanted.contains(child.first)) {
      processes_.kill(child.first);
    }
    return !wanted.contains(child.first);
  });
  for (const wire::Roster::Seat& seat : roster.seats()) {
    if (!roster.finished() && children_.try_emplace(seat.ticket()).second) {
      processes_.start(seat);
    }
  }
}

void Host::exited(std::uint64_t ticket, const std::string& how) {
  children_.at(ticket).exit = how;
  has_news_ = true;
}

void Host::set_stopped(std::uint64_t ticket, bool stopped) {
  children_.at(ticket).stopped = stopped;
  has_news_ = true;
}

void Host::leave() {
  identity_.set_leaving(true);
  has_news_ = true;
}

std::string Host::take_status() {
  has_news_ = false;
  wire::ToWorld frame;
  frame.set_protocol(wire::PROTOCOL_VERSION);
  wire::Status& status = *frame.mutable_status() = identity_;
  status.set_world(roster_.world());
  status.set_revision(roster_.revision());
  for (const auto& [ticket, child] : children_) {
    if (child.exit) {
      wire::Status::Exit& exit = *status.add_exits();
      exit.set_ticket(ticket);
      exit.set_how(*child.exit);
    } else if (child.stopped) {
      status.add_stopped(ticket);
    }
  }
  return frame.SerializeAsString();
}

}  // namespace muster
