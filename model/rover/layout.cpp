#include "model/rover/layout.h"

#include <stdexcept>

namespace muster::rover {

State State::from_row(std::span<const float> row) {
  if (row.size() < 2 || row[0] < 0 || row[1] < 0 ||
      static_cast<double>(row.size()) != 2 + 4.0 * row[0] + 3.0 * row[1]) {
    throw std::invalid_argument("these numbers are no state of the rover domain");
  }
  State state{std::vector<Rover>(static_cast<std::size_t>(row[0])),
              std::vector<Poi>(static_cast<std::size_t>(row[1]))};
  const float* next = row.data() + 2;
  for (Rover& rover : state.rovers) {
    rover = {next[0], next[1], next[2], next[3]};
    next += 4;
  }
  for (Poi& poi : state.pois) {
    poi = {next[0], next[1], next[2]};
    next += 3;
  }
  return state;
}

void State::append_to(std::vector<float>& row) const {
  row.insert(row.end(), {static_cast<float>(rovers.size()), static_cast<float>(pois.size())});
  for (const Rover& rover : rovers) {
    row.insert(row.end(), {rover.x, rover.y, rover.heading_x, rover.heading_y});
  }
  for (const Poi& poi : pois) {
    row.insert(row.end(), {poi.x, poi.y, poi.value});
  }
}

}  // namespace muster::rover
