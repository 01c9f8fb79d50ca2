#include "agent/fire/walker.h"

namespace muster::fire {

Cell Walker::attack(std::uint32_t fire, Cell here, std::uint32_t tick, WorldView& view) {
  const Cell stand = *city_.stand(city_.cell(fire));
  if (here != stand) {
    return navigator_.advance(here, stand);
  }
  return view.confirm(fire, tick) ? city_.cell(fire) : here;
}

Cell Walker::wander(Cell here, std::uint32_t tick, int radius) {
  if (stroll_.size() < 2 || stroll_.back() != here) {
    const DistanceField field(roads_, here, radius);
    stroll_ = {field.covered_cell(Random(key_, purpose("stroll"), tick).below(field.covered()))};
    while (stroll_.back() != here) {
      stroll_.push_back(field.advance(stroll_.back(), 1));
    }
  }
  stroll_.resize(std::max<std::ptrdiff_t>(std::ssize(stroll_) - speed_, 1));
  return stroll_.back();
}

}  // namespace muster::fire
