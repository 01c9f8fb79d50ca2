#include "world/rover/domain.h"

#include "world/rover/judge.h"
#include "world/rover/scorecard.h"
#include "world/rover/sensors.h"
#include "world/rover/spaces.h"

namespace muster::rover {
namespace {

class RoverWorld : public World {
 public:
  RoverWorld(const Config& config, RandomKey key)
      : config_(config),
        key_(key),
        field_(config),
        judge_(config, field_),
        scorecard_(config),
        observations_(config.rovers * kObservationSize),
        rewards_(config.rovers),
        known_down_(config.rovers) {
    field_.state = {std::vector<Rover>(config.rovers), std::vector<Poi>(config.pois)};
    place_rovers();
    replace_pois(1);
  }

  Point position(std::size_t agent) const override { return field_.position(agent); }

  void observe(std::span<Percepts> team) override {
    read_sensors(config_, field_, observations_);
    if (config_.noise > 0) {
      add_noise();
    }
    for (std::size_t agent = 0; agent < team.size(); ++agent) {
      team[agent].observations.push_row(
          {&observations_[agent * kObservationSize], kObservationSize});
      team[agent].rewards.push_back(rewards_[agent]);
    }
  }

  void describe(std::vector<float>& row) const override {
    State state = field_.state;
    for (std::size_t id = 0; id < state.rovers.size(); ++id) {
      if (field_.down[id] != 0) {
        state.rovers[id].heading_x = state.rovers[id].heading_y = 0;
      }
    }
    state.append_to(row);
  }

  void set_down(std::span<const std::uint8_t> down) override {
    known_down_.assign(down.begin(), down.end());
    field_.down = known_down_;
    field_.index_rovers();
  }

  const char* objection(std::size_t /*agent*/, std::span<const float> /*action*/) const override {
    return nullptr;  // Learning libraries send moves that are too long, and expect them clamped.
  }

  void step(const Moves& moves, Hearing& hearing) override {
    drive(field_.state.rovers, moves.actions, config_.speed, config_.size);
    std::ranges::copy(moves.absent, field_.down.begin());
    field_.index_rovers();
    ++now_;
    const bool round_ends = now_ % config_.round_steps() == 0;
    if (round_ends || config_.scoring == Scoring::kBest) {
      judge_.add_step(hearing);
    }
    if (round_ends) {
      scorecard_.add_round(judge_.global(), ceiling_);
      judge_.reward(key_, moves.tick, rewards_);
      judge_.forget_steps();
    } else {
      std::ranges::fill(rewards_, 0.0F);
    }
    if (field_.down != known_down_) {
      field_.down = known_down_;
      field_.index_rovers();
    }
    if (now_ % config_.period == 0 && !done()) {
      start_period();
    }
  }

  void hash(Digest& digest) const override {
    digest.add_all(field_.state.rovers).add(poi_digest_);
    if (std::ranges::count(field_.down, 1) > 0) {
      digest.add_all(field_.down);
    }
  }

  bool done() const override { return now_ >= config_.steps; }
  Outcome outcome() const override { return scorecard_.outcome(); }

 private:
  void add_noise() {
    draw_uniforms(key_, purpose("noise"), now_, observations_.size(), uniforms_);
    const float noise = config_.noise;
    for (std::size_t first = 0; first < observations_.size(); first += kObservationSize) {
      // A row of known size, apart from both vectors, lets the compiler vectorize.
      std::array<float, kObservationSize> row;
      for (std::size_t sensor = 0; sensor < kObservationSize; ++sensor) {
        row[sensor] =
            observations_[first + sensor] * (1 + noise * (2 * uniforms_[first + sensor] - 1));
      }
      std::ranges::copy(row, &observations_[first]);
    }
  }

  void start_period() {
    if (config_.episodic) {
      place_rovers();
    }
    replace_pois(config_.episodic ? 1 : config_.churn);
  }

  void place_rovers() {
    Random random(key_, purpose("rovers"), now_);
    for (Rover& rover : field_.state.rovers) {
      rover = starting_rover(config_, random);
    }
    field_.index_rovers();
  }

  void replace_pois(double chance) {
    Random random(key_, purpose("pois"), now_);
    double values = 0;
    for (Poi& poi : field_.state.pois) {
      if (random.chance(chance)) {
        poi = random_poi(config_, random);
      }
      values += poi.value;
    }
    ceiling_ = values / config_.sensor_scale();
    poi_digest_ = Digest().add_all(field_.state.pois).value();
    field_.index_pois();
  }

  const Config& config_;
  RandomKey key_;
  Field field_;
  Judge judge_;
  Scorecard scorecard_;
  std::uint32_t now_ = 0;
  double ceiling_ = 0;
  std::uint64_t poi_digest_ = 0;
  std::vector<float> observations_;
  std::vector<float> rewards_;
  /// Who was down as the tick began. A rover that misses its deadline shows only in the step.
  std::vector<std::uint8_t> known_down_;
  std::vector<float> uniforms_;
};

/// Roughly the most pairs of rovers that the radio lists for the rewards of one step.
std::size_t audible_pairs(const Settings& settings, const Config& config) {
  const std::string& model = settings.text("radio.model");
  const bool cut = settings.has("faults") &&
                   std::ranges::any_of(settings.at("faults").list(), [](const Value& fault) {
                     return fault.find("cut") != nullptr;
                   });
  const bool perfect = model == "all" && settings.number("radio.loss") == 0 && !cut;
  if (perfect || model == "none" || !config.radio_limits_rewards()) {
    return 0;
  }
  const double reach = 2 * settings.number("radio.range") / config.size;
  const double share = model != "all" && config.scattered ? std::min(reach * reach, 1.0) : 1;
  return static_cast<std::size_t>(share * static_cast<double>(config.rovers * config.rovers));
}

std::size_t lane_bytes(const Settings& settings, const Config& config) {
  constexpr std::size_t kCurveBytes = 16'000;
  const std::size_t pairs = audible_pairs(settings, config);
  const std::size_t step_bytes =
      sizeof(BlockStep) + 32 * config.rovers + 4 * (config.coupling + 1) * config.pois + 8 * pairs;
  const std::size_t kept_steps = config.scoring == Scoring::kBest ? config.period : 1;
  return kCurveBytes + 256 * config.rovers + 64 * config.pois + 4 * pairs + kept_steps * step_bytes;
}

std::string setting_of(const Settings& settings, const Config& config) {
  if (config.scoring != Scoring::kSteps) {
    return "episodic, scoring " + settings.text("rover.scoring");
  }
  return config.episodic ? "episodic" : "continuing";
}

Point coordinator_position(const Settings& settings) {
  const std::string key = "coordinator.position";
  const double size = settings.number("rover.size");
  if (!settings.has(key)) {
    return {size / 2, size / 2};
  }
  const std::vector<double> place = settings.numbers(key);
  if (std::ranges::min(place) < 0 || std::ranges::max(place) > size) {
    settings.reject(key, "it is outside the world, which goes from 0 to rover.size");
  }
  return {place[0], place[1]};
}

Rules rules_of(const Settings& settings) {
  const auto config = std::make_shared<const Config>(settings);
  return {
      .action_size = kActionSize,
      .max_ticks = config->steps,
      .curve_stride = curve_stride(*config),
      .lane_bytes = lane_bytes(settings, *config),
      .setting = setting_of(settings, *config),
      .make_world = [config](RandomKey key) { return std::make_unique<RoverWorld>(*config, key); }};
}

}  // namespace

DomainSpec domain() {
  return {.name = "rover",
          .help = "Rovers on a plane observe points of interest that come and go",
          .agent_noun = "rover",
          .default_policy = "evolve",
          .default_agents = 30,
          .keys = domain_keys(),
          .columns = {"score", "G", "final_G"},
          .higher_is_better = true,
          .curve_label = "score",
          .prepare = prepare_settings,
          .build = rules_of,
          .spaces = spaces,
          .fallback = "reactive",
          .coordinator_position = coordinator_position,
          .rules_version = 2,  // Under 1, a rover that was down still counted.
          .small_scenario = {"agents=5", "rover.steps=90"}};
}

}  // namespace muster::rover
