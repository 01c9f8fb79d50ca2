#include "coordinator/rover/assign.h"

#include <algorithm>
#include <cmath>

#include "model/mind.h"
#include "model/rover/body.h"
#include "model/rover/layout.h"
#include "planning/transportation.h"

namespace muster::rover {
namespace {

constexpr std::size_t kMostPairs = 25'000'000;
/// How far a plan looks ahead outside an episode: a POI's mean life at the paper's churn.
constexpr double kHorizonSteps = 600;
/// Diagonal moves are the longest, and a zigzag of them gains sqrt(2) cos(22.5 degrees).
constexpr double kZigzagGain = 1.3;

std::size_t pairs_of(const Settings& settings) {
  return settings.count("agents") * settings.count("rover.pois");
}

/// What a rover collects from a POI in `steps` by driving straight to it: equation 5, integrated.
double yield(const Body& body, const Rover& rover, const Poi& poi, double steps) {
  const double dx = poi.x - rover.x;
  const double dy = poi.y - rover.y;
  const double speed = kZigzagGain * body.speed;
  const double near = body.min_distance;
  const double start = std::max(std::sqrt(dx * dx + dy * dy), near);
  const double end = std::max(start - steps * speed, near);
  const double steps_there = steps - (start - end) / speed;
  return poi.value * ((1 / end - 1 / start) / speed + steps_there / (near * near));
}

/// The move that ends nearest to the POI.
Move toward(const Body& body, const Rover& rover, const Poi& poi) {
  const float dx = poi.x - rover.x;
  const float dy = poi.y - rover.y;
  if (std::abs(dx) + std::abs(dy) < body.min_distance / 1000) {
    return {};  // It has arrived; chasing the rounding error would only spin it.
  }
  return {std::clamp(dx * rover.heading_x + dy * rover.heading_y, -body.speed, body.speed),
          std::clamp(dy * rover.heading_x - dx * rover.heading_y, -body.speed, body.speed)};
}

class Assign : public Mind {
 public:
  Assign(const Body& body, const Identity& /*who*/) : body_(body) {}

  void act(const Percept& percept, Reply reply) override {
    const State state = State::from_row(percept.observation);
    if (state.pois != planned_pois_) {
      plan(state, body_.episodic ? body_.period - percept.tick % body_.period : kHorizonSteps);
    }
    for (const Shipment& match : matches_) {
      toward(body_, state.rovers[match.source], state.pois[match.sink])
          .write(reply.action.subspan(match.source * kActionSize));
    }
  }

 private:
  void plan(const State& state, double steps) {
    const double most = std::ranges::max(state.pois, {}, &Poi::value).value * steps;
    const double scale = -1e9 * body_.sensor_scale() / most;
    std::vector<std::int32_t> costs;
    costs.reserve(state.rovers.size() * state.pois.size());
    for (const Rover& rover : state.rovers) {
      for (const Poi& poi : state.pois) {
        costs.push_back(static_cast<std::int32_t>(scale * yield(body_, rover, poi, steps)));
      }
    }
    const std::vector<std::uint32_t> supply(state.rovers.size(), 1);
    matches_ = Transportation().solve(supply, demand(state, costs), costs).shipments;
    planned_pois_ = state.pois;
  }

  /// Part of a crew earns nothing, so only as many POIs ask for one as can be served in full: those
  /// with the best yield for some rover.
  std::vector<std::uint32_t> demand(const State& state, std::span<const std::int32_t> costs) const {
    const std::size_t pois = state.pois.size();
    std::vector<std::uint32_t> crews(pois, static_cast<std::uint32_t>(body_.coupling));
    if (body_.coupling == 1) {
      return crews;
    }
    std::vector<std::pair<std::int32_t, std::size_t>> ranking(pois);
    for (std::size_t pair = 0; pair < costs.size(); ++pair) {
      const std::size_t poi = pair % pois;
      ranking[poi] = {std::min(ranking[poi].first, costs[pair]), poi};
    }
    std::ranges::sort(ranking);
    for (std::size_t rank = state.rovers.size() / body_.coupling; rank < pois; ++rank) {
      crews[ranking[rank].second] = 0;
    }
    return crews;
  }

  const Body& body_;
  std::vector<Poi> planned_pois_;
  std::vector<Shipment> matches_;
};

}  // namespace

PolicySpec assign_policy() {
  return {.domain = "rover",
          .name = "assign",
          .help = "The coordinator, who sees everything, matches rovers to POIs",
          .central = true,
          .check =
              [](const Settings& settings) {
                if (pairs_of(settings) > kMostPairs) {
                  settings.reject("policy",
                                  "it weighs every pair of a rover and a POI, and takes at most "
                                  "25,000,000; use fewer `agents` or `rover.pois`");
                }
              },
          .build = build_minds<Assign, Body>,
          .mind_bytes = [](const Settings& settings) { return 16 * pairs_of(settings); }};
}

}  // namespace muster::rover
