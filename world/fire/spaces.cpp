#include "world/fire/spaces.h"

#include <algorithm>

#include "model/fire/physics.h"
#include "model/fire/views.h"

namespace muster::fire {
namespace {

constexpr std::size_t kMostFires = 100'000;
constexpr std::size_t kFirstJump = 1 + kSteps.size();

std::size_t fires_in(std::size_t floats) {
  return (std::max(floats, Observation::kHeader) - Observation::kHeader) / Fire::kFloats;
}

std::size_t most_fires_in_view(const Physics& physics, std::size_t first) {
  const std::size_t most = most_fires(physics, first);
  const std::size_t side =
      2 * std::max({physics.vision.reach(), physics.vision_of(0).reach(), 1}) + 1;
  // A listed fire shows from its stand at any distance.
  return physics.sees_all ? most : std::min(most, first + side * side);
}

/// Choice 0 waits, and each four after it go one cell further.
void stride(std::span<const float> /*observation*/, std::size_t choice, std::span<float> action) {
  const Cell step = kSteps[(choice + kSteps.size() - 1) % kSteps.size()];
  const auto cells = static_cast<int>((choice + kSteps.size() - 1) / kSteps.size());
  aim(action, {}, {step.x * cells, step.y * cells});
}

/// Null if the observation has only padding there, or ends before it.
std::optional<Fire> fire_chosen(std::span<const float> observation, std::size_t choice) {
  const std::size_t number = choice - kFirstJump;
  if (number >= fires_in(observation.size())) {
    return std::nullopt;
  }
  const Fire fire = Observation(observation).fire(number);
  return fire.cell.x < 0 ? std::nullopt : std::optional(fire);
}

void step_or_jump(std::span<const float> observation, std::size_t choice, std::span<float> action) {
  if (choice < kFirstJump) {
    stride(observation, choice, action);
  } else if (const std::optional<Fire> fire = fire_chosen(observation, choice)) {
    aim(action, Observation(observation).here(), fire->cell);
  } else {
    aim(action, {}, {});
  }
}

void mask_jumps(std::span<const float> observation, std::span<std::int8_t> mask) {
  for (std::size_t choice = kFirstJump; choice < mask.size(); ++choice) {
    mask[choice] = fire_chosen(observation, choice) ? 1 : 0;
  }
}

}  // namespace

Spaces spaces(const Settings& settings) {
  Spaces spaces{.has_goal = true};
  const Physics physics(settings);
  if (settings.has("fire.count")) {
    spaces.observation_size =
        Observation::kHeader +
        Fire::kFloats * most_fires_in_view(physics, settings.count("fire.count"));
    if (physics.spread.adds_fires()) {
      const std::size_t fire_floats = Fire::kFloats + (physics.spread.fuel > 0 ? 1 : 0);
      spaces.state_size = State::kHeader + Fighter::kFloats * settings.count("agents") +
                          fire_floats * most_fires(physics, settings.count("fire.count"));
    }
  }
  if (physics.walks) {
    // All agents have one space, as libraries expect, so it holds what the slowest may do.
    const auto speed = static_cast<std::size_t>(std::min(physics.speed, physics.speed_of(0)));
    spaces.action_high = static_cast<float>(speed);
    spaces.choices = [speed](std::size_t) { return 1 + kSteps.size() * speed; };
    spaces.decode = stride;
  } else {
    const City& city = physics.city;
    spaces.action_high = static_cast<float>(std::max(city.width(), city.height()) - 1);
    spaces.choices = [](std::size_t floats) {
      return kFirstJump + (floats == 0 ? kMostFires : fires_in(floats));
    };
    spaces.decode = step_or_jump;
    spaces.mask = mask_jumps;
  }
  spaces.action_low = -spaces.action_high;
  return spaces;
}

}  // namespace muster::fire
