#include "tests/support/toy_domain.h"

#include <sys/stat.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <limits>

#include "base/limits.h"
#include "model/bytes.h"
#include "model/mind.h"
#include "tests/support/toy_talkers.h"

namespace muster::test {
namespace {

class ToyWorld : public World {
 public:
  ToyWorld(RandomKey key, std::size_t agents, std::uint32_t ticks, bool ragged) {
    Random random(key, purpose("start"));
    ticks_ = ragged ? ticks - random.below(ticks / 2 + 1) : ticks;
    sugar_ = static_cast<float>(random.below(20));
    std::generate_n(std::back_inserter(places_), agents, [&] { return random.below(20); });
  }

  Point position(std::size_t agent) const override { return {places_[agent], 0}; }
  /// There is a blade of grass at 10.5.
  std::size_t walls(Point from, Point to) const override {
    return (from.x < 10.5) == (to.x < 10.5) ? 0 : 1;
  }

  void observe(std::span<Percepts> team) override {
    for (std::size_t agent = 0; agent < team.size(); ++agent) {
      const float offset = sugar_ - places_[agent];
      team[agent].observations.push_row(std::array{std::abs(offset) < 4 ? offset : 0});
      team[agent].rewards.push_back(-std::abs(offset));
    }
  }

  void describe(std::vector<float>& state) const override {
    state.insert(state.end(), places_.begin(), places_.end());
    state.push_back(sugar_);
  }

  const char* objection(std::size_t /*agent*/, std::span<const float> action) const override {
    return std::abs(action[0]) > 1 ? "an ant walks at most 1" : nullptr;
  }

  void step(const Moves& moves, Hearing& /*hearing*/) override {
    float distance = 0;
    for (std::size_t agent = 0; agent < places_.size(); ++agent) {
      places_[agent] += moves.actions[agent];
      distance += std::abs(sugar_ - places_[agent]);
    }
    curve_.push_back(distance);
  }

  void hash(Digest& digest) const override { digest.add_all(places_).add(sugar_); }
  bool done() const override { return curve_.size() >= ticks_; }
  Outcome outcome() const override { return {.values = {curve_.back()}, .curve = curve_}; }

 private:
  std::uint32_t ticks_;
  float sugar_;
  std::vector<float> places_;
  std::vector<float> curve_;
};

/// Everything that it has heard and done shows in its next step, so any slip changes the digest.
class Wanderer : public Mind {
 public:
  Wanderer(const Settings& settings, const Identity& who)
      : key_(who.key),
        mischief_(who.slot == 1 ? settings.text("toy.mischief") : "none"),
        padding_(settings.count("toy.padding")),
        mood_(ByteReader(who.memory).get<float>()) {}

  void act(const Percept& percept, Reply reply) override {
    for (const Message& message : percept.inbox) {
      mood_ = 0.5F * mood_ + 0.25F * ByteReader(message.bytes).get<float>() +
              0.001F * static_cast<float>(message.sender + message.sent_at);
    }
    mood_ += static_cast<float>(Random(key_, purpose("mood"), percept.tick).uniform(-0.2, 0.2));
    reply.action[0] = std::clamp(percept.observation[0] + mood_ + percept.reward / 100, -1.F, 1.F);
    put(reply.message, reply.action[0]);
    reply.message.append(padding_, 'x');
    if (percept.tick == 3) {
      misbehave(reply);
    }
  }

  std::string save() const override {
    std::string bytes;
    put(bytes, mood_);
    return bytes;
  }

 private:
  void misbehave(Reply reply) const {
    if (mischief_ == "throw") {
      throw std::runtime_error("the ant gave up");
    }
    if (mischief_ == "nan") {
      reply.action[0] = std::numeric_limits<float>::quiet_NaN();
    } else if (mischief_ == "leap") {
      reply.action[0] = 5;
    } else if (mischief_ == "shout") {
      reply.message.assign(limits::kMessageBytes + 1, 'x');
    } else if (mischief_ == "crash") {
      std::raise(SIGKILL);
    }
  }

  RandomKey key_;
  std::string mischief_;
  std::size_t padding_;
  float mood_;
};

/// Kills the first process that reaches toy.crash_at, where -1 is the handshake.
class CrashPlan {
 public:
  explicit CrashPlan(const Settings& settings)
      : tick_(settings.integer("toy.crash_at")), marker_(settings.text("toy.crash_once")) {
    reach(-1);
  }

  void reach(std::int64_t tick) const {
    if (tick == tick_ && mkdir(marker_.c_str(), S_IRWXU) == 0) {
      std::raise(SIGKILL);
    }
  }

 private:
  std::int64_t tick_;
  std::string marker_;
};

class Herder : public Mind {
 public:
  Herder(const CrashPlan& crash, const Identity& /*who*/) : crash_(crash) {}

  void act(const Percept& percept, Reply reply) override {
    crash_.reach(percept.tick);
    patience_ += 0.01F;
    for (std::size_t agent = 0; agent < reply.action.size(); ++agent) {
      const float offset = percept.observation.back() - percept.observation[agent];
      reply.action[agent] = std::clamp(offset * patience_, -1.F, 1.F);
    }
  }

 private:
  const CrashPlan& crash_;
  float patience_ = 0;
};

Rules toy_rules(const Settings& settings) {
  const auto ticks = static_cast<std::uint32_t>(settings.count("toy.ticks"));
  return {.action_size = 1,
          .max_ticks = ticks,
          .lane_bytes = 1024,
          .setting = "line",
          .make_world = [ticks, agents = settings.count("agents"),
                         ragged = settings.flag("toy.ragged")](RandomKey key) {
            return std::make_unique<ToyWorld>(key, agents, ticks, ragged);
          }};
}

}  // namespace

void add_toy_domain(Registry& registry) {
  registry.add(
      DomainSpec{.name = "toy",
                 .help = "ants on a line",
                 .agent_noun = "ant",
                 .default_policy = "wander",
                 .default_agents = 4,
                 .keys = {{.name = "toy.ticks", .kind = Kind::kInteger, .preset = 20, .low = 1},
                          {.name = "toy.ragged", .kind = Kind::kFlag, .preset = true}},
                 .columns = {"distance"},
                 .higher_is_better = false,
                 .curve_label = "distance",
                 .build = toy_rules,
                 .spaces = [](const Settings&) { return Spaces{.observation_size = 1}; },
                 .fallback = "wander"});
  registry.add(PolicySpec{
      .domain = "toy",
      .name = "wander",
      .keys = {{.name = "toy.mischief", .kind = Kind::kText, .preset = "none", .shared = true},
               {.name = "toy.padding", .kind = Kind::kInteger, .preset = 0, .shared = true}},
      .build = build_minds<Wanderer>,
      .fingerprint = [](const Settings&) { return "one mood"; }});
  registry.add(PolicySpec{
      .domain = "toy",
      .name = "herd",
      .keys = {{.name = "toy.crash_at", .kind = Kind::kInteger, .preset = -2, .shared = true},
               {.name = "toy.crash_once", .kind = Kind::kText, .preset = "", .shared = true}},
      .central = true,
      .build = build_minds<Herder, CrashPlan>});
  add_toy_talkers(registry);
}

}  // namespace muster::test
