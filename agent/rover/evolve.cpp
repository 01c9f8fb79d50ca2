#include <algorithm>
#include <limits>

#include "agent/rover/network.h"
#include "agent/rover/policies.h"
#include "model/bytes.h"
#include "model/error.h"
#include "model/rover/body.h"
#include "model/rover/uniforms.h"

// The paper's learner (section 4.3): each rover evolves its own population of networks.
namespace muster::rover {
namespace {

struct Options : Body {
  explicit Options(const Settings& settings)
      : Body(settings),
        population(settings.count("rover.evolve.population")),
        epsilon(static_cast<float>(settings.number("rover.evolve.epsilon"))),
        mutation(static_cast<float>(settings.number("rover.evolve.mutation"))) {}

  std::size_t population;
  float epsilon;
  float mutation;
};

/// One rover's networks in one trial.
class Population {
 public:
  Population(std::size_t size, RandomKey key, std::vector<float>& uniforms)
      : key_(key), networks_(size + 1), child_(size) {
    draw_uniforms(key, purpose("weights"), 0, size * kWeights, uniforms);
    for (std::uint32_t place = 0; place < size; ++place) {
      members_.push_back({place, 0});
      std::transform(&uniforms[place * kWeights], &uniforms[place * kWeights] + kWeights,
                     networks_[place].begin(), [](float uniform) { return 2 * uniform - 1; });
    }
  }

  const Weights& best() const { return networks_[best_member().place]; }

  /// Makes the child that is tried next.
  const Weights& breed(const Options& options, std::uint32_t tick, std::vector<float>& uniforms) {
    draw_uniforms(key_, purpose("mutation"), tick, kWeights + 2, uniforms);
    const auto any = static_cast<std::size_t>(double{uniforms[kWeights]} * members_.size());
    const Member& parent = uniforms[kWeights + 1] < options.epsilon ? members_[any] : best_member();
    mutate(networks_[parent.place], uniforms, options.mutation, networks_[child_]);
    return networks_[child_];
  }

  /// The child goes in, and the worst goes out: of equals, the oldest.
  void select(float child_fitness) {
    members_.push_back({child_, child_fitness});
    const auto worst = std::ranges::min_element(members_, {}, &Member::fitness);
    child_ = worst->place;
    members_.erase(worst);
  }

  std::string save() const {
    std::string bytes;
    for (const Member& member : members_) {
      put(bytes, member.fitness);
      put(bytes, networks_[member.place]);
    }
    return bytes;
  }

  void load(std::string_view bytes) {
    ByteReader reader(bytes);
    for (Member& member : members_) {
      member.fitness = reader.get<float>();
      networks_[member.place] = reader.get<Weights>();
    }
    if (!reader.ok() || reader.remaining() > 0) {
      throw PolicyError("the loaded mind is no population of `evolve`");
    }
  }

 private:
  struct Member {
    std::uint32_t place;  ///< In `networks_`.
    float fitness;
  };

  const Member& best_member() const {
    return *std::ranges::max_element(members_, {}, &Member::fitness);
  }

  RandomKey key_;
  std::vector<Weights> networks_;
  std::vector<Member> members_;  ///< Oldest first.
  std::uint32_t child_;
};

class Evolve : public Policy {
 public:
  Evolve(const Options& options, const Seat& seat)
      : options_(options), tries_(seat.keys.size()), networks_(seat.keys.size()) {
    std::vector<float> uniforms;
    for (const RandomKey key : seat.keys) {
      populations_.emplace_back(options.population, key, uniforms);
      if (!seat.memory.empty()) {
        populations_.back().load(seat.memory);
      }
    }
  }

  void act(const Percepts& percepts, Replies& replies) override {
    const float scale = options_.sensor_scale();
    for (std::size_t row = 0; row < percepts.size(); ++row) {
      const std::uint32_t lane = percepts.lanes[row];
      tries_[lane].fitness += percepts.rewards[row];
      if (percepts.tick >= tries_[lane].end) {
        start_try(lane, percepts.tick);
      }
      const float* readings = &percepts.observations.items[row * kObservationSize];
#pragma GCC unroll 8
      for (std::size_t sensor = 0; sensor < kObservationSize; ++sensor) {
        networks_.input(lane, sensor) = scale * readings[sensor];
      }
    }
    networks_.run(percepts.lanes.front(), percepts.lanes.back() + 1);
    const float span = 2 * options_.speed;
    for (std::size_t row = 0; row < percepts.size(); ++row) {
      for (std::size_t part = 0; part < kActionSize; ++part) {
        replies.actions[row * kActionSize + part] =
            span * (networks_.output(percepts.lanes[row], part) - 0.5F);
      }
    }
  }

  std::string save(std::size_t lane) const override { return populations_[lane].save(); }

 private:
  /// One child's time at the wheel.
  struct Try {
    std::uint32_t end = 0;  ///< 0 before the first.
    float fitness = 0;
  };

  void start_try(std::size_t lane, std::uint32_t tick) {
    Population& population = populations_[lane];
    if (options_.frozen) {
      networks_.set_weights(lane, population.best());
      tries_[lane] = {.end = std::numeric_limits<std::uint32_t>::max()};
      return;
    }
    if (tries_[lane].end > 0) {
      population.select(tries_[lane].fitness);
    }
    networks_.set_weights(lane, population.breed(options_, tick, uniforms_));
    tries_[lane] = {.end = (tick / options_.period + 1) * options_.period};
  }

  Options options_;
  std::vector<Try> tries_;
  std::vector<Population> populations_;
  Networks networks_;
  std::vector<float> uniforms_;
};

}  // namespace

PolicySpec evolve_policy() {
  return {.domain = "rover",
          .name = "evolve",
          .help = "The paper's learner: each rover evolves a population of small neural networks",
          .keys = {{.name = "rover.evolve.population",
                    .kind = Kind::kInteger,
                    .preset = 10,
                    .help = "Networks that each rover keeps",
                    .low = 1,
                    .high = 1000,
                    .shared = true},
                   {.name = "rover.evolve.epsilon",
                    .preset = 0.1,
                    .help = "Chance that a random network is mutated and not the best",
                    .low = 0,
                    .high = 1,
                    .shared = true},
                   {.name = "rover.evolve.mutation",
                    .preset = 0.3,
                    .help = "Scale of the Cauchy noise that is added to each weight",
                    .low = 0,
                    .high = 1000,
                    .shared = true}},
          .build = [](const Settings& settings) -> PolicyFactory {
            return [options = Options(settings)](const Seat& seat) {
              return std::make_unique<Evolve>(options, seat);
            };
          },
          .fingerprint =
              [](const Settings& settings) {
                return std::to_string(Options(settings).population) + " sigmoid networks of 8-10-2";
              },
          .mind_bytes =
              [](const Settings& settings) {
                return (settings.count("rover.evolve.population") + 5) * sizeof(Weights);
              }};
}

}  // namespace muster::rover
