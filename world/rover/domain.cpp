#include "world/rover/domain.h"

#include "world/rover/rover_world.h"
#include "world/rover/spaces.h"

namespace muster::rover {
namespace {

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
      2 * sizeof(Pairs) + 32 * config.rovers + 4 * (config.coupling + 1) * config.pois + 8 * pairs;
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
