#include <algorithm>
#include <cmath>

#include "agent/rover/idle_keys.h"
#include "agent/rover/policies.h"
#include "base/error.h"
#include "model/bytes.h"
#include "model/mind.h"
#include "model/rover/body.h"
#include "model/rover/layout.h"

// A linear policy that learns at every step by REINFORCE, from weights of zero. Its only built-in
// knowledge is that the four quadrants are alike, so they share their weights.
namespace muster::rover {
namespace {

/// Two kinds of sensor, in two scalings, each along and across its quadrant's middle.
constexpr std::size_t kFeatures = 8;
using Vector = std::array<float, kFeatures>;

constexpr std::uint32_t kGossipTag = purpose("gradient weights");
constexpr std::size_t kSpeakersPerRound = 32;
/// The rate has halved after so many updates, and stops falling at ten times as many.
constexpr float kSettlingUpdates = 300;
/// The noise is half way to its final size after so many steps.
constexpr float kSettlingSteps = 1000;
constexpr float kFinalNoiseShare = 0.2F;
/// Gradients are scaled by their root mean square over about so many updates.
constexpr float kMemoryUpdates = 100;

struct Options : Body {
  explicit Options(const Settings& settings)
      : Body(settings),
        rate(static_cast<float>(settings.number("rover.gradient.rate"))),
        noise(static_cast<float>(settings.number("rover.gradient.exploration"))),
        gossip(static_cast<std::uint32_t>(settings.count("rover.gradient.gossip"))),
        turns((settings.count("agents") - 1) / kSpeakersPerRound + 1) {}

  float rate;
  float noise;
  std::uint32_t gossip;
  std::size_t turns;  ///< A large team takes turns to speak, or its mail would grow as a square.
};

/// The move that each weight would cause if it were 1.
struct Features {
  Vector forward;
  Vector left;
};

Features features_of(Readings readings, float scale) {
  std::array<Move, 2> pulls;
  std::array<float, 2> sums{};
  for (std::size_t quadrant = 0; quadrant < kQuadrants; ++quadrant) {
    const std::array pair{scale * readings.pois(quadrant), scale * readings.rovers(quadrant)};
    for (std::size_t kind = 0; kind < 2; ++kind) {
      pulls[kind].forward += pair[kind] * kQuadrantMiddles[quadrant].forward;
      pulls[kind].left += pair[kind] * kQuadrantMiddles[quadrant].left;
      sums[kind] += pair[kind];
    }
  }
  // As a share of all readings a faint signal still steers; saturated, its strength counts.
  const float share = 1 / (sums[0] + sums[1] + 1e-12F);
  const std::array scalings{share, share, 1 / (1 + sums[0]), 1 / (1 + sums[1])};
  Features features;
  for (std::size_t along = 0; along < scalings.size(); ++along) {
    const std::size_t across = along + scalings.size();
    features.forward[along] = scalings[along] * pulls[along % 2].forward;
    features.left[along] = scalings[along] * pulls[along % 2].left;
    features.forward[across] = -features.left[along];
    features.left[across] = features.forward[along];
  }
  return features;
}

/// All that is saved.
struct Knowledge {
  Vector weights{};
  Vector mean_squares{};  ///< Of each weight's gradient.
  float updates = 0;
  float steps = 0;
};

class Gradient : public Mind {
 public:
  Gradient(const Options& options, const Identity& who)
      : options_(options), slot_(who.slot), random_(who.key, purpose("exploration")) {
    if (!who.memory.empty() && who.memory.size() != sizeof known_) {
      throw PolicyError("the loaded mind is none of `gradient`");
    }
    known_ = ByteReader(who.memory).get<Knowledge>();
  }

  void act(const Percept& percept, Reply reply) override {
    const Features features = features_of(Readings(percept.observation), options_.sensor_scale());
    Move move;
    if (!options_.frozen) {
      learn(percept);
      listen(percept.inbox);
      speak(percept.tick, reply.message);
      move = explore(features);
    }
    for (std::size_t feature = 0; feature < kFeatures; ++feature) {
      move.forward += known_.weights[feature] * features.forward[feature];
      move.left += known_.weights[feature] * features.left[feature];
    }
    Move{options_.speed * move.forward, options_.speed * move.left}.write(reply.action);
  }

  std::string save() const override {
    std::string bytes;
    put(bytes, known_);
    return bytes;
  }

 private:
  /// A reward tells how good a place is, so the last move earned the change in it.
  void learn(const Percept& percept) {
    const float advantage = percept.reward - last_reward_;
    const bool new_episode = options_.episodic && (percept.tick - 1) % options_.period == 0;
    if (percept.tick == next_tick_ && percept.tick > 1 && !new_episode && advantage != 0) {
      climb(advantage);
    }
    last_reward_ = percept.reward;
    next_tick_ = percept.tick + 1;
  }

  void climb(float advantage) {
    known_.updates = std::min(known_.updates + 1, 10 * kSettlingUpdates);
    const float recency = 1 / std::min(known_.updates, kMemoryUpdates);
    const float rate = options_.rate / (1 + known_.updates / kSettlingUpdates);
    for (std::size_t feature = 0; feature < kFeatures; ++feature) {
      const float gradient = advantage * eligibility_[feature];
      float& mean_square = known_.mean_squares[feature];
      mean_square += recency * (gradient * gradient + 1e-30F - mean_square);
      known_.weights[feature] += rate * gradient / std::sqrt(mean_square);
    }
  }

  Move explore(const Features& features) {
    const auto forward = static_cast<float>(random_.uniform(-1, 1));
    const auto left = static_cast<float>(random_.uniform(-1, 1));
    for (std::size_t feature = 0; feature < kFeatures; ++feature) {
      eligibility_[feature] = forward * features.forward[feature] + left * features.left[feature];
    }
    const float age = ++known_.steps / kSettlingSteps;
    const float size =
        options_.noise * (kFinalNoiseShare + (1 - kFinalNoiseShare) / (1 + age * age));
    return {size * forward, size * left};
  }

  void speak(std::uint32_t tick, std::string& message) const {
    if (options_.gossip > 0 && tick % options_.gossip == 0 &&
        (tick / options_.gossip + slot_) % options_.turns == 0) {
      put(message, kGossipTag);
      put(message, known_.weights);
    }
  }

  /// Takes the mean of its own weights and those that it hears.
  void listen(std::span<const Message> inbox) {
    float voices = 1;
    for (const Message& message : inbox) {
      ByteReader reader(message.bytes);
      const bool tagged = reader.get<std::uint32_t>() == kGossipTag;
      const auto heard = reader.get<Vector>();
      if (tagged && reader.ok()) {  // A mixed team says other things too.
        std::ranges::transform(known_.weights, heard, known_.weights.begin(), std::plus());
        ++voices;
      }
    }
    for (float& weight : known_.weights) {
      weight /= voices;
    }
  }

  const Options& options_;
  std::size_t slot_;
  Random random_;
  Knowledge known_;
  Vector eligibility_{};  ///< How each weight bore on the noise of the last move.
  float last_reward_ = 0;
  std::uint32_t next_tick_ = 0;
};

}  // namespace

PolicySpec gradient_policy() {
  return {.domain = "rover",
          .name = "gradient",
          .help = "A policy gradient on eight weights, which rovers average over the radio",
          .keys = {{.name = "rover.gradient.rate",
                    .preset = 0.3,
                    .help = "Size of the first changes to a weight",
                    .low = 0,
                    .high = 1000,
                    .shared = true,
                    .needs = needs_learning},
                   {.name = "rover.gradient.exploration",
                    .preset = 3.0,
                    .help = "Largest noise on the first moves, as a multiple of rover.speed",
                    .low = 0,
                    .high = 1000,
                    .shared = true,
                    .needs = needs_learning},
                   {.name = "rover.gradient.gossip",
                    .kind = Kind::kInteger,
                    .preset = 15,
                    .help = "Steps between broadcasts of the weights; 0 for none",
                    .low = 0,
                    .high = 1'000'000'000,
                    .shared = true,
                    .needs = needs_learning}},
          .warning = warn_of_idle_rounds,
          .build = build_minds<Gradient, Options>,
          .fingerprint = [](const Settings&) { return "8 linear weights shared by the quadrants"; },
          .mind_bytes = [](const Settings&) { return 512 + 64 * kSpeakersPerRound; }};
}

}  // namespace muster::rover
