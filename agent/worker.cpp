#include "agent/worker.h"

#include <stdexcept>

#include "proto/convert_bus.h"
#include "proto/convert_results.h"

namespace muster {

Worker::Worker(const Registry& registry, std::uint64_t ticket, std::uint32_t pid)
    : registry_(registry) {
  reply_.set_protocol(wire::PROTOCOL_VERSION);
  reply_.set_ticket(ticket);
  reply_.mutable_hello()->set_pid(pid);
  frame_ = reply_.SerializeAsString();
}

Worker::Next Worker::receive(const std::string& bytes) {
  read_from_world(bytes, "worker", request_);
  if (request_.has_stop()) {
    return Next::kExit;
  }
  // Answering a repeated request at once would double every frame from then on.
  if (request_.sequence() != sequence_ + 1) {
    return Next::kListen;
  }
  try {
    answer(*reply_.mutable_answer());
  } catch (const std::exception& error) {
    *reply_.mutable_failure() = to_wire(error);
  }
  if (!reply_.SerializeToString(&frame_)) {
    throw std::runtime_error("one answer is over 2 GiB; use fewer --lanes");
  }
  return Next::kSend;
}

void Worker::answer(wire::Answer& answer) {
  answer.Clear();
  answer.set_sequence(++sequence_);
  if (request_.has_welcome()) {
    prepare(request_.welcome(), answer);
  } else if (request_.has_tick()) {
    play(request_.tick(), answer);
  } else {
    answer.set_memory(actor_.value().save(0));
  }
}

void Worker::prepare(const wire::Welcome& welcome, wire::Answer& answer) {
  const Settings settings = from_wire(welcome.settings());
  factory_ = registry_.policy(settings.text("domain"), welcome.policy()).build(settings);
  welcome_ = welcome;
  welcome_.clear_settings();
  answer.set_packed(true);
  if (welcome.crashes() || settings.count("radio.rounds") > 1) {
    const Abilities abilities = abilities_of(factory_, welcome.slot(), welcome.memory());
    answer.set_talks(abilities.talks);
    answer.set_resets(abilities.resets);
  }
}

void Worker::play(const wire::Tick& tick, wire::Answer& answer) {
  if (!tick.keys().empty()) {
    actor_.emplace(factory_, welcome_.slot(),
                   std::vector<RandomKey>(tick.keys().begin(), tick.keys().end()),
                   welcome_.memory(), welcome_.action_size());
  }
  from_wire(tick, percepts_);
  if (tick.talk()) {
    actor_.value().talk(percepts_, replies_);
  } else {
    actor_.value().act(percepts_, replies_);
  }
  to_wire(replies_, answer);
}

}  // namespace muster
