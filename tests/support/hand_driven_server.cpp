#include "tests/support/hand_driven_server.h"

#include "base/version.h"

namespace muster::test {

HandDrivenServer::HandDrivenServer(const Scenario& scenario)
    : job_{.scenario = scenario,
           .trials = TrialSet(0, 1),
           .sinks = {.trial = [](const TrialResult&) {},
                     .tick = [this](const TickRecord& record) { records.push_back(record); }},
           .record = 1},
      server_(job_, 1,
              {.send = std::bind_front(&HandDrivenServer::note, this),
               .log = [](const std::string&) {},
               .log_fault = [](const std::string&) {},
               .secret = [this] { return ++secrets_; }}) {
  send("agents", status(1, false, scenario.agents));
  if (scenario.has_coordinator()) {
    send("chief", status(2, true, 1));
  }
}

wire::ToWorld HandDrivenServer::status(std::uint64_t instance, bool coordinator,
                                       std::size_t capacity) {
  wire::ToWorld frame;
  frame.set_protocol(wire::PROTOCOL_VERSION);
  frame.mutable_status()->set_version(muster_version());
  frame.mutable_status()->set_instance(instance);
  frame.mutable_status()->set_coordinator(coordinator);
  frame.mutable_status()->set_capacity(capacity);
  return frame;
}

wire::ToWorld HandDrivenServer::frame_of(const std::string& name) const {
  wire::ToWorld frame;
  frame.set_protocol(wire::PROTOCOL_VERSION);
  frame.set_ticket(tickets.at(name));
  return frame;
}

wire::ToWorld HandDrivenServer::answer_of(const std::string& name) const {
  wire::ToWorld frame = frame_of(name);
  frame.mutable_answer()->set_sequence(last.at(name).sequence());
  const std::size_t size =
      job_.scenario.reply_size(name == "coordinator" ? job_.scenario.agents : 0);
  frame.mutable_answer()->mutable_actions()->Resize(static_cast<int>(size), 0);
  return frame;
}

void HandDrivenServer::send(const std::string& peer, const wire::ToWorld& frame, Role role) {
  send({.peer = peer, .role = role, .bytes = frame.SerializeAsString()});
}

void HandDrivenServer::send(const Envelope& envelope) {
  server_.receive(envelope, now);
  server_.advance(now);
  server_.advance(now);
}

void HandDrivenServer::greet(const std::string& name) {
  wire::ToWorld hello = frame_of(name);
  hello.mutable_hello();
  send(name, hello);
  send(name, answer_of(name));
}

void HandDrivenServer::greet_all() {
  for (std::size_t slot = 0; slot < job_.scenario.slots(); ++slot) {
    greet(job_.scenario.slot_name(slot));
  }
}

void HandDrivenServer::note(const std::string& peer, const std::string& bytes) {
  last[peer].ParseFromString(bytes);
  for (const wire::Roster::Seat& seat : last[peer].roster().seats()) {
    tickets[seat.name()] = seat.ticket();
  }
}

}  // namespace muster::test
