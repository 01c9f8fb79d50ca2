#include "coordinator/fire/exact/problem.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/machine.h"

namespace muster::fire {

std::string Problem::fingerprint() const {
  std::string text = fmt::format("{} fires", fires);
  if (travels()) {
    text += " at";
    for (const Cell place : places) {
      text += fmt::format(" [{}, {}]", place.x, place.y);
    }
  }
  return text + "; " + rules_fingerprint();
}

std::string Problem::rules_fingerprint() const {
  return fmt::format("{} fighters; travel cost {}; {}", fighters, travel_cost, law.fingerprint());
}

double Problem::rounding(double largest_value) const {
  return 8 * static_cast<double>(fires + 2) * std::numeric_limits<double>::epsilon() *
         largest_value;
}

std::size_t SolveOptions::threads_for(std::size_t work, std::size_t worthwhile) const {
  return std::min(threads == 0 ? available_cores() : threads, 1 + work / worthwhile);
}

Problem problem_of(const Law& law, double travel_cost, const Situation& situation) {
  Problem problem{law, situation.fires(), situation.fighters(), travel_cost};
  for (std::size_t fire = 0; fire < situation.fires(); ++fire) {
    problem.places.push_back(situation.posts[fire].cell);
  }
  return problem;
}

}  // namespace muster::fire
