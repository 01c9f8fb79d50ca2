#include <algorithm>
#include <bit>
#include <deque>
#include <limits>
#include <memory_resource>
#include <mutex>

#include "agent/rover/network.h"
#include "agent/rover/policies.h"
#include "base/error.h"
#include "model/bulk_random.h"
#include "model/bytes.h"
#include "model/rover/body.h"

// The paper's learner (section 4.3): each rover evolves its own population of networks.
namespace muster::rover {
namespace {

struct Options : Body {
  explicit Options(const Settings& settings)
      : Body(settings),
        yardstick(purpose(settings.text("rover.reward")) ^ period),
        population(settings.count("rover.evolve.population")),
        epsilon(static_cast<float>(settings.number("rover.evolve.epsilon"))),
        mutation(static_cast<float>(settings.number("rover.evolve.mutation"))) {}

  std::uint32_t yardstick;  ///< Names what a fitness measures.
  std::size_t population;
  float epsilon;
  float mutation;
};

/// A smaller team fits the cache as it is, and a store would only slow its trials' start.
constexpr std::size_t kLargeTeam = 1000;

/// Holds the networks that no rover drives with. The rest of a large team's minds, which every step
/// reads, then lie close together in memory.
/// The library's synchronized pool will not do: each thread that used it goes back to it on exit,
/// when another may be destroying it.
class Store : public std::pmr::unsynchronized_pool_resource {
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    const std::scoped_lock lock(mutex_);
    return unsynchronized_pool_resource::do_allocate(bytes, alignment);
  }
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    const std::scoped_lock lock(mutex_);
    unsynchronized_pool_resource::do_deallocate(block, bytes, alignment);
  }

  std::mutex mutex_;
};

/// One rover's networks in one trial.
class Population {
 public:
  Population(std::size_t size, RandomKey key, Store* store)
      : key_(key), networks_(size, store != nullptr ? store : std::pmr::new_delete_resource()) {
    std::vector<float> uniforms;
    draw_uniforms(key, purpose("weights"), 0, size * kWeights, uniforms);
    for (std::uint32_t place = 0; place < size; ++place) {
      members_.push_back({place, 0});
      std::transform(&uniforms[place * kWeights], &uniforms[place * kWeights] + kWeights,
                     networks_[place].weights.begin(),
                     [](float uniform) { return 2 * uniform - 1; });
    }
  }

  const Network& best() const { return networks_[best_member().place]; }

  void breed(const Options& options, std::uint32_t tick, Network& child) const {
    thread_local std::vector<float> uniforms;
    draw_uniforms(key_, purpose("mutation"), tick, kWeights + 2, uniforms);
    const auto any = static_cast<std::size_t>(double{uniforms[kWeights]} * members_.size());
    const Member& parent = uniforms[kWeights + 1] < options.epsilon ? members_[any] : best_member();
    mutate(networks_[parent.place], uniforms, options.mutation, child);
  }

  /// The child goes in, and the worst goes out: of equals, the oldest.
  void select(const Network& network, float fitness) {
    const Member child{members_.front().place, fitness};
    if (child.fitness < members_.front().fitness) {
      return;
    }
    networks_[child.place] = network;
    std::size_t rank = 0;
    for (; rank + 1 < members_.size() && members_[rank + 1].fitness <= child.fitness; ++rank) {
      members_[rank] = members_[rank + 1];
    }
    members_[rank] = child;
  }

  std::string save(std::uint32_t yardstick) const {
    std::string bytes;
    put(bytes, yardstick);
    for (const Member& member : members_) {
      put(bytes, member.fitness);
      put(bytes, networks_[member.place].weights);
    }
    return bytes;
  }

  void load(std::string_view bytes, std::uint32_t yardstick) {
    ByteReader reader(bytes);
    const bool comparable = reader.get<std::uint32_t>() == yardstick;
    float rank = 0;
    for (Member& member : members_) {
      // A fitness under another reward could keep every child out, so only its rank is kept.
      const auto fitness = reader.get<float>();
      member.fitness = comparable ? fitness : ++rank * std::numeric_limits<float>::min();
      networks_[member.place] = {reader.get<decltype(Network::weights)>()};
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

  /// Of equals, the oldest.
  const Member& best_member() const {
    return *std::ranges::find(members_, members_.back().fitness, &Member::fitness);
  }

  RandomKey key_;
  std::pmr::deque<Network> networks_;  ///< The store would round a vector up much further.
  std::vector<Member> members_;        ///< Worst first, and then oldest first.
};

class Evolve : public Policy {
 public:
  Evolve(const Options& options, std::shared_ptr<Store> store, const Seat& seat)
      : options_(options), store_(std::move(store)) {
    lanes_.reserve(seat.keys.size());
    for (const RandomKey key : seat.keys) {
      lanes_.push_back({.population = Population(options.population, key, store_.get())});
      if (!seat.memory.empty()) {
        lanes_.back().population.load(seat.memory, options.yardstick);
      }
    }
  }

  void act(const Percepts& percepts, Replies& replies) override {
    drivers_.resize(percepts.size());
    for (std::size_t row = 0; row < percepts.size(); ++row) {
      Lane& lane = lanes_[percepts.lanes[row]];
      lane.fitness += percepts.rewards[row];
      if (percepts.tick >= lane.end) {
        start_try(lane, percepts.tick);
      }
      drivers_[row] = &lane.driver;
    }
    run(drivers_, percepts.observations.items, {options_.sensor_scale(), 2 * options_.speed},
        replies.actions);
  }

  std::string save(std::size_t lane) const override {
    return lanes_[lane].population.save(options_.yardstick);
  }

 private:
  struct Lane {
    std::uint32_t end = 0;  ///< The tick when the driver's try ends; 0 before the first.
    float fitness = 0;
    Network driver;
    Population population;
  };

  void start_try(Lane& lane, std::uint32_t tick) {
    if (options_.frozen) {
      lane.driver = lane.population.best();
      lane.end = std::numeric_limits<std::uint32_t>::max();
      return;
    }
    if (lane.end > 0) {
      lane.population.select(lane.driver, lane.fitness);
    }
    lane.population.breed(options_, tick, lane.driver);
    lane.end = (tick / options_.period + 1) * options_.period;
    lane.fitness = 0;
  }

  Options options_;
  std::shared_ptr<Store> store_;
  std::vector<Lane> lanes_;
  std::vector<const Network*> drivers_;
};

}  // namespace

PolicySpec evolve_policy() {
  return {
      .domain = "rover",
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
        const bool large = settings.count("agents") >= kLargeTeam;
        return [options = Options(settings), store = large ? std::make_shared<Store>() : nullptr](
                   const Seat& seat) { return std::make_unique<Evolve>(options, store, seat); };
      },
      .fingerprint =
          [](const Settings& settings) {
            return std::to_string(Options(settings).population) + " sigmoid networks of 8-10-2";
          },
      .mind_bytes =
          [](const Settings& settings) {
            return (settings.count("rover.evolve.population") + 4) * std::bit_ceil(sizeof(Network));
          }};
}

}  // namespace muster::rover
