#include "tests/support/toy_talkers.h"

#include <fmt/format.h>

#include "model/mind.h"

namespace muster::test {
namespace {

/// All that it has heard decides what it says and does next, so any slip changes the digest.
class Parley : public TalkingMind {
 public:
  Parley(const Settings& settings, const Identity& who)
      : slot_(who.slot),
        slots_(settings.count("agents") + (settings.has("coordinator.position") ? 1 : 0)),
        memory_(who.key) {}

  void talk(const Percept& percept, Reply reply) override {
    for (const Message& message : percept.inbox) {
      const std::uint32_t route =
          message.sender << 16 | message.sent_at << 1 | (message.addressed ? 1 : 0);
      memory_ = derive_key(memory_ ^ purpose(message.bytes), route, percept.round);
    }
    Random random(memory_, purpose("parley"), percept.tick, percept.round);
    const auto words = [&] {
      const std::size_t length = random.below(9);
      // `wander` reads them as a float, which must be small.
      return std::string(length, static_cast<char>(random.below(64)));
    };
    reply.message = words();
    for (std::size_t to = slots_; to-- > 0;) {
      if (to != slot_ && random.chance(0.3)) {
        reply.send(words(), to);
      }
    }
    reply.log("heard", static_cast<double>(percept.inbox.size()));
    if (reply.watched()) {
      reply.note(fmt::format("round {}", percept.round));
    }
  }

  void act(const Percept& percept, Reply reply) override {
    talk(percept, reply);
    if (!reply.action.empty()) {
      reply.action[0] =
          static_cast<float>(Random(memory_, purpose("step"), percept.tick).uniform(-1, 1));
      reply.mark(percept.observation[0], 0, "sugar");
    }
  }

 private:
  std::size_t slot_;
  std::size_t slots_;
  RandomKey memory_;
};

}  // namespace

void add_toy_talkers(Registry& registry) {
  registry.add(PolicySpec{.domain = "toy", .name = "parley", .build = build_minds<Parley>});
  registry.add(
      PolicySpec{.domain = "toy", .name = "relay", .on_radio = true, .build = build_minds<Parley>});
}

}  // namespace muster::test
