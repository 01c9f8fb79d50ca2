#include "model/fire/vision.h"

#include <algorithm>

namespace muster::fire {

Vision::Vision(const Settings& settings, int top_intensity)
    : model(settings.text("fire.vision.model") == "intensity" ? Model::kIntensity : Model::kCross),
      unobstructed(static_cast<int>(settings.integer("fire.vision.unobstructed"))),
      obstructed(static_cast<int>(settings.integer("fire.vision.obstructed"))),
      range(static_cast<int>(settings.integer("fire.vision.range"))),
      top_intensity(top_intensity) {}

Vision Vision::of_scout(const Settings& settings, int top_intensity) {
  Vision vision(settings, top_intensity);
  vision.model = Model::kOverRoofs;
  vision.range = static_cast<int>(settings.integer("fire.scout.vision"));
  return vision;
}

int Vision::reach() const {
  return model == Model::kCross ? std::max(unobstructed, obstructed) : range;
}

Outlook::Outlook(const City& city, const Vision& vision, Cell from)
    : city_(city), vision_(vision), from_(from) {
  if (vision.model == Vision::Model::kCross) {
    across_ = arm({1, 0});
    down_ = arm({0, 1});
  }
}

Outlook::Box Outlook::arm(Cell along) const {
  if (!city_.is_road(from_ + along) && !city_.is_road(from_ - along)) {
    return {};
  }
  const auto end = [&](Cell step) {
    Cell offset;
    for (int left = vision_.unobstructed; left > 0 && city_.is_road(from_ + offset + step);
         --left) {
      offset = offset + step;
    }
    return offset;
  };
  const Cell side{along.y * vision_.obstructed, along.x * vision_.obstructed};
  return {end(Cell() - along) - side, end(along) + side};
}

bool Outlook::shows(Cell cell, int intensity) const {
  const Cell offset = cell - from_;
  if (vision_.model == Vision::Model::kCross) {
    return across_.holds(offset) || down_.holds(offset);
  }
  const int square = offset.x * offset.x + offset.y * offset.y;
  if (vision_.model == Vision::Model::kOverRoofs) {
    return square <= vision_.range * vision_.range;
  }
  const int top = vision_.top_intensity;
  const int range = (vision_.range * std::max(intensity, 1) + top - 1) / top;
  if (square > range * range) {
    return false;
  }
  // The front of a building shows along its street, though its centre is behind the neighbours.
  return city_.in_sight(from_, cell) ||
         (city_.is_building(cell) && std::ranges::any_of(kSteps, [&](Cell step) {
            return city_.is_street(cell + step) && city_.in_sight(from_, cell + step);
          }));
}

std::vector<Cell> Outlook::cells(int intensity) const {
  const int reach = vision_.reach();
  const Cell last{std::min(from_.x + reach, city_.width() - 1),
                  std::min(from_.y + reach, city_.height() - 1)};
  std::vector<Cell> seen;
  for (int y = std::max(from_.y - reach, 0); y <= last.y; ++y) {
    for (int x = std::max(from_.x - reach, 0); x <= last.x; ++x) {
      if (shows({x, y}, intensity)) {
        seen.push_back({x, y});
      }
    }
  }
  return seen;
}

}  // namespace muster::fire
