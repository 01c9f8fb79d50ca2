#include "world/fire/scenery.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>
#include <optional>

#include "model/fire/physics.h"
#include "model/fire/views.h"

namespace muster::fire {
namespace {

/// Lengths of the runs of road and of buildings in turn, row by row, starting with road.
std::vector<int> ground_runs(const City& city) {
  std::vector<int> runs{0};
  for (std::uint32_t index = 0; index < city.area(); ++index) {
    if (city.is_building(city.cell(index)) != (runs.size() % 2 == 0)) {
      runs.push_back(0);
    }
    ++runs.back();
  }
  return runs;
}

/// The visible cells as strips: dx, dy and width.
std::vector<float> view_from(const City& city, const Vision& vision, Cell from) {
  std::vector<float> strips;
  std::optional<Cell> next;
  for (const Cell cell : Outlook(city, vision, from).cells(vision.top_intensity)) {
    if (cell != next) {
      write_numbers(strips, {cell.x - from.x, cell.y - from.y, 0});
    }
    ++strips.back();
    next = cell + Cell{1, 0};
  }
  return strips;
}

}  // namespace

Scenery scenery(const Settings& settings) {
  const auto physics = std::make_shared<const Physics>(settings);
  // As text: a large map has millions of numbers, and a `Value` for each is costly.
  const std::string ground = fmt::format("[{}]", fmt::join(ground_runs(physics->city), ","));
  return {.fixed = Value::Table{{"width", physics->city.width()},
                                {"height", physics->city.height()},
                                {"ground", ground},
                                {"topIntensity", physics->vision.top_intensity}},
          .view = [physics](std::size_t agent, Point place) {
            const Cell cell{static_cast<int>(place.x), static_cast<int>(place.y)};
            return physics->sees_all || !physics->city.contains(cell)
                       ? std::vector<float>()
                       : view_from(physics->city, physics->vision_of(agent), cell);
          }};
}

}  // namespace muster::fire
