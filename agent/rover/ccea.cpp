#include <algorithm>
#include <numeric>

#include "agent/rover/idle_keys.h"
#include "agent/rover/network_learner.h"
#include "agent/rover/policies.h"
#include "base/error.h"
#include "model/bulk_random.h"
#include "model/bytes.h"
#include "model/rover/body.h"

// Generational cooperative coevolution. Each rover shuffles its own population, so the teams of a
// generation form at random without a message.
namespace muster::rover {
namespace {

/// One rover's networks in one trial.
class Generation {
 public:
  struct Options : Body {
    explicit Options(const Settings& settings)
        : Body(settings),
          size(settings.count("rover.ccea.population")),
          tournament(settings.count("rover.ccea.tournament")),
          mutation(static_cast<float>(settings.number("rover.ccea.mutation"))),
          mutation_rate(static_cast<float>(settings.number("rover.ccea.mutation_rate"))) {}

    std::size_t size;
    std::size_t tournament;
    float mutation;
    float mutation_rate;
  };

  Generation(const Options& options, RandomKey key) : key_(key), order_(options.size) {
    std::vector<float> uniforms;
    draw_uniforms(key, purpose("weights"), 0, options.size * kWeights, uniforms);
    members_.reserve(options.size);
    for (std::size_t member = 0; member < options.size; ++member) {
      members_.push_back({random_network(std::span(uniforms).subspan(member * kWeights))});
    }
    std::iota(order_.begin(), order_.end(), 0);
  }

  /// The fittest of the last whole generation, which has won its tournament and so is unchanged.
  const Network& best() const { return members_[champion_].network; }

  void propose(const Options& options, std::uint32_t tick, Network& driver) {
    if (played_ == order_.size()) {
      select(options, tick);
      played_ = 0;
    }
    if (played_ == 0) {
      shuffle(tick);
    }
    driver = members_[order_[played_]].network;
  }

  void report(const Options& /*options*/, const Network& /*driver*/, float fitness) {
    members_[order_[played_++]].fitness = fitness;
  }

  std::string save(const Options& /*options*/) const {
    std::string bytes;
    put(bytes, champion_);
    for (const Member& member : members_) {
      put(bytes, member.network.weights);
    }
    return bytes;
  }

  /// A new generation starts with the loaded networks.
  void load(const Options& /*options*/, std::string_view bytes) {
    ByteReader reader(bytes);
    champion_ = reader.get<std::uint32_t>();
    for (Member& member : members_) {
      member.network = {reader.get<decltype(Network::weights)>()};
    }
    if (!reader.ok() || reader.remaining() > 0 || champion_ >= members_.size()) {
      throw PolicyError("the loaded mind is no population of `ccea`");
    }
  }

 private:
  struct Member {
    Network network;
    float fitness = 0;
  };

  /// Fisher and Yates's shuffle. The standard library's differs from one library to the next.
  void shuffle(std::uint32_t tick) {
    Random random(key_, purpose("order"), tick);
    for (auto left = static_cast<std::uint32_t>(order_.size()); left > 1; --left) {
      std::swap(order_[left - 1], order_[random.below(left)]);
    }
  }

  /// Of equals, the first.
  std::uint32_t fittest(std::span<const std::uint32_t> group) const {
    return *std::ranges::max_element(group, {},
                                     [&](std::uint32_t id) { return members_[id].fitness; });
  }

  /// Neighbours in the random order meet in a tournament. Mutations of its winner replace the rest.
  void select(const Options& options, std::uint32_t tick) {
    thread_local std::vector<float> uniforms;
    champion_ = fittest(order_);
    for (std::size_t first = 0; first < order_.size(); first += options.tournament) {
      const auto group =
          std::span(order_).subspan(first, std::min(options.tournament, order_.size() - first));
      const std::uint32_t winner = fittest(group);
      for (const std::uint32_t loser : group) {
        if (loser != winner) {
          draw_uniforms(derive_key(key_, purpose("member"), loser), purpose("mutation"), tick,
                        2 * kWeights, uniforms);
          spare_weights(options.mutation_rate, uniforms);
          mutate(members_[winner].network, uniforms, options.mutation, members_[loser].network);
        }
      }
    }
  }

  /// The second half of the numbers picks the weights to change. One half gives no Cauchy noise.
  static void spare_weights(float mutation_rate, std::span<float> uniforms) {
    for (std::size_t weight = 0; weight < kWeights; ++weight) {
      uniforms[weight] = uniforms[kWeights + weight] < mutation_rate ? uniforms[weight] : 0.5F;
    }
  }

  RandomKey key_;
  std::vector<Member> members_;
  std::vector<std::uint32_t> order_;  ///< In which the members play in this generation.
  std::size_t played_ = 0;
  std::uint32_t champion_ = 0;
};

}  // namespace

PolicySpec ccea_policy() {
  return {.domain = "rover",
          .name = "ccea",
          .help = "Cooperative coevolution: each network of a rover plays one episode a generation",
          .keys = {{.name = "rover.ccea.population",
                    .kind = Kind::kInteger,
                    .preset = 50,
                    .help = "Networks that each rover keeps, and so episodes in a generation",
                    .low = 2,
                    .high = 10'000,
                    .shared = true},
                   {.name = "rover.ccea.tournament",
                    .kind = Kind::kInteger,
                    .preset = 2,
                    .help = "Networks in a tournament; mutations of the winner replace the others",
                    .low = 2,
                    .high = 10'000,
                    .shared = true,
                    .needs = needs_learning},
                   {.name = "rover.ccea.mutation",
                    .preset = 0.3,
                    .help = "Scale of the Cauchy noise on a weight that mutates",
                    .low = 0,
                    .high = 1000,
                    .shared = true,
                    .needs = needs_learning},
                   {.name = "rover.ccea.mutation_rate",
                    .preset = 0.1,
                    .help = "Chance that a weight mutates",
                    .low = 0,
                    .high = 1,
                    .shared = true,
                    .needs = needs_learning}},
          .warning = warn_of_idle_radio,
          .build = build_network_learner<Generation>,
          .fingerprint =
              [](const Settings& settings) {
                return std::to_string(settings.count("rover.ccea.population")) +
                       " sigmoid networks of 8-10-2";
              },
          .mind_bytes =
              [](const Settings& settings) {
                return (settings.count("rover.ccea.population") + 2) * (sizeof(Network) + 8);
              }};
}

}  // namespace muster::rover
