#include "world/rover/spaces.h"

#include "model/rover/layout.h"

namespace muster::rover {

Spaces spaces(const Settings& settings) {
  static constexpr std::array<Move, 9> kCompass{
      {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  const auto speed = static_cast<float>(settings.number("rover.speed"));
  return {.observation_size = kObservationSize,
          .action_low = -speed,
          .action_high = speed,
          .choices = [](std::size_t) { return kCompass.size(); },
          .decode =
              [speed](std::span<const float>, std::size_t choice, std::span<float> action) {
                Move{kCompass[choice].forward * speed, kCompass[choice].left * speed}.write(action);
              }};
}

}  // namespace muster::rover
