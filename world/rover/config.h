#pragma once

#include <cstdint>
#include <vector>

#include "model/rover/body.h"
#include "model/scenario/key.h"

namespace muster::rover {

constexpr std::size_t kMaxCoupling = 16;

enum class Reward : std::uint8_t { kDifference, kGlobal, kPrivate, kRandom, kDifferencePlus };

enum class Scoring : std::uint8_t { kSteps, kBest, kFinal };

/// The keys that the world reads.
struct Config : Body {
  explicit Config(const Settings& settings);

  /// Whether a rover's reward counts only the rovers that it hears.
  bool radio_limits_rewards() const {
    return reward_by_radio && reward != Reward::kPrivate && reward != Reward::kRandom;
  }
  /// A round is the steps that are scored and paid as one: a single step, or an episode.
  std::uint32_t round_steps() const { return scoring == Scoring::kSteps ? 1 : period; }
  /// Whether a period begins once this many steps are done.
  bool starts_period(std::uint32_t now) const { return now % period == 0 && now < steps; }

  std::size_t rovers;
  std::size_t pois;
  std::uint32_t steps;
  Reward reward;
  bool reward_by_radio;
  Scoring scoring;
  float size;
  float noise;
  double churn;
  double min_value;
  double max_value;
  bool scattered;            ///< Whether rovers start at random places.
  float observation_radius;  ///< Infinite if there is none.
  float sensor_range;        ///< Likewise.
};

std::vector<Key> domain_keys();
/// Derives the defaults that depend on other keys, and rejects contradictions.
void prepare_settings(Settings& settings);

}  // namespace muster::rover
