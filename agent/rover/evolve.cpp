#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <limits>
#include <memory_resource>
#include <mutex>

#include "agent/rover/idle_keys.h"
#include "agent/rover/network_learner.h"
#include "agent/rover/policies.h"
#include "base/error.h"
#include "model/bulk_random.h"
#include "model/bytes.h"
#include "model/rover/body.h"

// The paper's learner (section 4.3): each rover evolves its own population of networks.
namespace muster::rover {
namespace {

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

/// Names what a fitness measures. Saved minds hold this number.
std::uint32_t fitness_measure(const Settings& settings) {
  const std::string& scoring = settings.text("rover.scoring");
  return purpose(settings.text("rover.reward") + (scoring == "steps" ? "" : scoring)) ^
         static_cast<std::uint32_t>(settings.count("rover.period"));
}

/// One rover's networks in one trial.
class Population {
 public:
  struct Options : Body {
    explicit Options(const Settings& settings)
        : Body(settings),
          measure(fitness_measure(settings)),
          size(settings.count("rover.evolve.population")),
          epsilon(static_cast<float>(settings.number("rover.evolve.epsilon"))),
          mutation(static_cast<float>(settings.number("rover.evolve.mutation"))),
          keep_parent(settings.flag("rover.evolve.keep_parent")),
          biases(settings.flag("rover.evolve.biases")),
          store(settings.count("agents") >= kLargeTeam ? std::make_shared<Store>() : nullptr) {}

    std::uint32_t measure;
    std::size_t size;
    float epsilon;
    float mutation;
    bool keep_parent;
    bool biases;
    std::shared_ptr<Store> store;
  };

  Population(const Options& options, RandomKey key)
      : key_(key),
        networks_(options.size,
                  options.store ? options.store.get() : std::pmr::new_delete_resource()) {
    std::vector<float> uniforms;
    draw_uniforms(key, purpose("weights"), 0, options.size * kWeights, uniforms);
    for (std::uint32_t place = 0; place < options.size; ++place) {
      members_.push_back({place, 0});
      networks_[place] = random_network(std::span(uniforms).subspan(place * kWeights));
      if (!options.biases) {
        remove_biases(networks_[place]);
      }
    }
  }

  const Network& best() const { return networks_[members_[best_rank()].place]; }

  /// A mutation of the best member or, now and then, of any.
  void propose(const Options& options, std::uint32_t tick, Network& child) {
    thread_local std::vector<float> uniforms;
    draw_uniforms(key_, purpose("mutation"), tick, kWeights + 2, uniforms);
    const auto any = static_cast<std::size_t>(double{uniforms[kWeights]} * members_.size());
    parent_rank_ = uniforms[kWeights + 1] < options.epsilon ? any : best_rank();
    mutate(networks_[members_[parent_rank_].place], uniforms, options.mutation, child);
    if (!options.biases) {
      remove_biases(child);
    }
  }

  /// The child takes its parent's place, and then that of the worst unless it is worse still.
  void report(const Options& options, const Network& child, float fitness) {
    if (!options.keep_parent) {
      replace(parent_rank_, child, fitness);
    }
    if (fitness >= members_.front().fitness) {
      replace(0, child, fitness);
    }
  }

  std::string save(const Options& options) const {
    std::string bytes;
    put(bytes, options.measure);
    for (const Member& member : members_) {
      put(bytes, member.fitness);
      put(bytes, networks_[member.place].weights);
    }
    return bytes;
  }

  void load(const Options& options, std::string_view bytes) {
    ByteReader reader(bytes);
    const bool comparable = reader.get<std::uint32_t>() == options.measure;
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
  std::size_t best_rank() const {
    return std::ranges::find(members_, members_.back().fitness, &Member::fitness) -
           members_.begin();
  }

  void replace(std::size_t rank, const Network& network, float fitness) {
    const Member member{members_[rank].place, fitness};
    networks_[member.place] = network;
    members_.erase(members_.begin() + static_cast<std::ptrdiff_t>(rank));
    members_.insert(std::ranges::upper_bound(members_, fitness, {}, &Member::fitness), member);
  }

  RandomKey key_;
  std::size_t parent_rank_ = 0;        ///< Of the child that is being tried.
  std::pmr::deque<Network> networks_;  ///< The store would round a vector up much further.
  std::vector<Member> members_;        ///< Worst first, and then oldest first.
};

// Muster 0.1 knew neither, so its saved policies name neither.
constexpr std::string_view kWithoutBiases = ", without biases";
constexpr std::string_view kWithoutParents = ", whose children replace their parents";

std::string fingerprint(const Settings& settings) {
  const Population::Options options(settings);
  return fmt::format("{} sigmoid networks of 8-10-2{}{}", options.size,
                     options.biases ? "" : kWithoutBiases,
                     options.keep_parent ? "" : kWithoutParents);
}

Value::Table variant(const SavedPolicy& saved) {
  const auto lacks = [&](std::string_view words) {
    return saved.fingerprint.find(words) == std::string::npos;
  };
  return {{"rover.evolve.biases", lacks(kWithoutBiases)},
          {"rover.evolve.keep_parent", lacks(kWithoutParents)}};
}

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
                    .shared = true,
                    .needs = needs_learning},
                   {.name = "rover.evolve.mutation",
                    .preset = 0.3,
                    .help = "Scale of the Cauchy noise that is added to each weight",
                    .low = 0,
                    .high = 1000,
                    .shared = true,
                    .needs = needs_learning},
                   {.name = "rover.evolve.keep_parent",
                    .kind = Kind::kFlag,
                    .preset = false,
                    .help = "Whether a parent stays in the population beside its child",
                    .shared = true},
                   {.name = "rover.evolve.biases",
                    .kind = Kind::kFlag,
                    .preset = false,
                    .help = "Whether the networks have biases",
                    .shared = true}},
          .warning = warn_of_idle_radio,
          .build = build_network_learner<Population>,
          .fingerprint = fingerprint,
          .variant = variant,
          .mind_bytes = [](const Settings& settings) {
            return (settings.count("rover.evolve.population") + 4) * std::bit_ceil(sizeof(Network));
          }};
}

}  // namespace muster::rover
