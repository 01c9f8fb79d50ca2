#include "coordinator/rover/assign.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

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

/// Coming closer than `min_distance` does not count.
double distance(const Body& body, const Rover& rover, const Poi& poi) {
  const double dx = poi.x - rover.x;
  const double dy = poi.y - rover.y;
  return std::max(std::sqrt(dx * dx + dy * dy), double{body.min_distance});
}

/// What a rover collects from a POI in `steps` by driving straight to it: equation 5, integrated.
double yield(const Body& body, const Rover& rover, const Poi& poi, double steps) {
  const double speed = kZigzagGain * body.speed;
  const double near = body.min_distance;
  const double start = distance(body, rover, poi);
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

/// Whether a rover did as told. A wall can shorten a move, so only the heading is compared.
bool obeyed(const Rover& before, Move order, const Rover& after) {
  if (order.forward == 0 && order.left == 0) {
    return after == before;
  }
  const float dx = order.forward * before.heading_x - order.left * before.heading_y;
  const float dy = order.forward * before.heading_y + order.left * before.heading_x;
  const float along = dx * after.heading_x + dy * after.heading_y;
  const float across = dy * after.heading_x - dx * after.heading_y;
  return after != before && std::abs(across) < along / 10'000;
}

/// The order for a rover that ignores orders: a short step that no policy takes by chance.
Move roll_call(const Body& body) { return {body.speed / 300, body.speed / 100}; }

class Assign : public Mind {
 public:
  Assign(const Body& body, const Identity& /*who*/) : body_(body) {}

  void act(const Percept& percept, Reply reply) override {
    const State state = State::from_row(percept.observation);
    const bool team_changed = watch_rovers(state, percept.tick);
    if (team_changed || state.pois != planned_pois_) {
      plan(state, body_.episodic ? body_.period - percept.tick % body_.period : kHorizonSteps);
    }
    for (std::size_t id = 0; id < team_.size(); ++id) {
      Subordinate& own = team_[id];
      own.rover = state.rovers[id];
      own.order = own.obeys ? Move() : roll_call(body_);
      if (own.poi) {
        own.order = toward(body_, own.rover, state.pois[*own.poi]);
      }
      own.order.write(reply.action.subspan(id * kActionSize));
    }
    next_tick_ = percept.tick + 1;
    if (reply.watched()) {
      annotate(state, reply);
    }
  }

 private:
  struct Subordinate {
    Rover rover;  ///< As it was when it got the order.
    Move order;
    bool obeys = true;
    std::optional<std::size_t> poi;
  };

  void annotate(const State& state, const Reply& reply) const {
    std::map<std::size_t, std::vector<std::size_t>> crews;
    std::size_t sent = 0;
    for (std::size_t id = 0; id < team_.size(); ++id) {
      if (const std::optional<std::size_t> poi = team_[id].poi) {
        crews[*poi].push_back(id);
        ++sent;
      }
    }
    reply.note(fmt::format("has a POI for {} of {} rovers", sent, team_.size()));
    for (const auto& [poi, crew] : crews) {
      reply.mark(state.pois[poi].x, state.pois[poi].y,
                 fmt::format("order for rover_{}", fmt::join(crew, ", ")));
    }
  }

  /// The state shows who is down, and who follows another policy and so ignores orders. Returns
  /// whether anyone has started or stopped taking orders.
  bool watch_rovers(const State& state, std::uint32_t tick) {
    team_.resize(state.rovers.size());
    const bool moves_show = tick == next_tick_ && (!body_.episodic || tick % body_.period != 0);
    bool changed = false;
    for (std::size_t id = 0; id < team_.size(); ++id) {
      Subordinate& own = team_[id];
      const Rover& now = state.rovers[id];
      bool obeys = own.obeys;
      if (now.down() || own.rover.down()) {
        obeys = !now.down();
      } else if (moves_show) {
        obeys = obeyed(own.rover, own.order, now);
      }
      changed = std::exchange(own.obeys, obeys) != obeys || changed;
    }
    return changed;
  }

  void plan(const State& state, double steps) {
    std::vector<std::size_t> willing;
    for (std::size_t id = 0; id < team_.size(); ++id) {
      team_[id].poi.reset();
      if (team_[id].obeys) {
        willing.push_back(id);
      }
    }
    const std::vector<std::int32_t> costs = costs_of(willing, state, steps);
    const std::vector<std::uint32_t> supply(willing.size(), 1);
    const std::vector<std::uint32_t> crews = demand(state.pois.size(), costs);
    Transportation solver;
    for (const Shipment& match : solver.solve(supply, crews, costs).shipments) {
      team_[willing[match.source]].poi = match.sink;
    }
    planned_pois_ = state.pois;
  }

  /// Minus what each of these rovers would add at each POI, scaled to whole numbers.
  std::vector<std::int32_t> costs_of(std::span<const std::size_t> rovers, const State& state,
                                     double steps) const {
    const double most = std::ranges::max(state.pois, {}, &Poi::value).value * steps;
    const double scale = -1e9 * body_.sensor_scale() / most;
    const std::vector<double> anyway = collected_anyway(state, steps);
    std::vector<std::int32_t> costs;
    costs.reserve(rovers.size() * state.pois.size());
    for (const std::size_t id : rovers) {
      for (std::size_t poi = 0; poi < state.pois.size(); ++poi) {
        const double gain = yield(body_, state.rovers[id], state.pois[poi], steps) - anyway[poi];
        costs.push_back(static_cast<std::int32_t>(scale * gain));
      }
    }
    return costs;
  }

  /// By POI, what the live rovers that ignore orders collect if they stay. Alone they make no crew.
  std::vector<double> collected_anyway(const State& state, double steps) const {
    std::vector<double> yields(state.pois.size());
    for (std::size_t id = 0; id < team_.size() && body_.coupling == 1; ++id) {
      if (team_[id].obeys || state.rovers[id].down()) {
        continue;
      }
      for (std::size_t poi = 0; poi < yields.size(); ++poi) {
        const double away = distance(body_, state.rovers[id], state.pois[poi]);
        yields[poi] = std::max(yields[poi], state.pois[poi].value * steps / (away * away));
      }
    }
    return yields;
  }

  /// Part of a crew earns nothing, so only as many POIs ask for one as can be served in full: those
  /// with the best yield for some rover.
  std::vector<std::uint32_t> demand(std::size_t pois, std::span<const std::int32_t> costs) const {
    const std::size_t rovers = costs.size() / pois;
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
    for (std::size_t rank = rovers / body_.coupling; rank < pois; ++rank) {
      crews[ranking[rank].second] = 0;
    }
    return crews;
  }

  const Body& body_;
  std::vector<Poi> planned_pois_;
  std::vector<Subordinate> team_;
  std::optional<std::uint32_t> next_tick_;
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
