#include "world/fire/scenery.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

#include "model/fire/physics.h"

namespace muster::fire {
namespace {

/// A JSON list as text: a large map has millions of numbers, and a `Value` for each is costly.
std::string list_text(const std::vector<int>& numbers) {
  return fmt::format("[{}]", fmt::join(numbers, ","));
}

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
std::vector<int> view_from(const Physics& physics, Cell from) {
  std::vector<int> strips;
  std::optional<Cell> next;
  for (const Cell cell :
       Outlook(physics.city, physics.vision, from).cells(physics.vision.top_intensity)) {
    if (cell != next) {
      strips.insert(strips.end(), {cell.x - from.x, cell.y - from.y, 0});
    }
    ++strips.back();
    next = cell + Cell{1, 0};
  }
  return strips;
}

}  // namespace

Value scenery(const Settings& settings, std::span<const Point> visited) {
  const Physics physics(settings);
  // Many cells have a view of the same shape.
  std::map<std::string, Value::List> cells_by_view;
  for (const Point& place : physics.sees_all ? std::span<const Point>() : visited) {
    const Cell cell{static_cast<int>(place.x), static_cast<int>(place.y)};
    cells_by_view[list_text(view_from(physics, cell))].emplace_back(physics.city.index(cell));
  }
  Value::List views;
  for (const auto& [strips, cells] : cells_by_view) {
    views.emplace_back(Value::Table{{"strips", strips}, {"from", cells}});
  }
  return Value::Table{{"width", physics.city.width()},
                      {"height", physics.city.height()},
                      {"ground", list_text(ground_runs(physics.city))},
                      {"topIntensity", physics.vision.top_intensity},
                      {"views", views}};
}

}  // namespace muster::fire
