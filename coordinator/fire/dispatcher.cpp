#include "coordinator/fire/dispatcher.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "model/fire/cell_index.h"
#include "model/fire/views.h"
#include "model/mind.h"
#include "planning/fire/crews.h"
#include "planning/fire/street_plan.h"

namespace muster::fire {
namespace {

constexpr std::size_t kFiresPerFighter = 12;
constexpr std::size_t kFightersPerLoneFire = 24;

/// Fires that spread leave no time for long walks.
struct DispatchPlan : StreetPlan {
  explicit DispatchPlan(const Settings& settings) : StreetPlan(settings, 0.7) {}
};

/// It sees everything, so it has no use for scouts, and leaves them where they are.
class Dispatcher : public Mind {
 public:
  Dispatcher(const StreetPlan& plan, const Identity& /*who*/)
      : plan_(plan),
        share_(plan.roads, plan.team),
        navigator_(plan.roads, plan.physics.speed),
        fighters_(plan.team) {}

  void act(const Percept& percept, Reply reply) override {
    const State state(percept.observation);
    const bool fires_changed = watch_fires(state);
    if (watch_fighters(state, percept.tick) || fires_changed) {
      reassign(state);
    }
    for (std::size_t slot = 0; slot < fighters_.size(); ++slot) {
      order(reply.action, state, slot, direct(state, slot));
    }
    ordered_at_ = percept.tick;
    if (reply.watched()) {
      annotate(state, reply);
    }
  }

 private:
  struct Subordinate {
    int fire = kNoFire;
    std::optional<Fighter> expected;  ///< Once it has carried out an order to do something.
    bool obeys = true;
  };

  void annotate(const State& state, const Reply& reply) const {
    std::map<int, std::vector<std::size_t>> crews;
    std::size_t sent = 0;
    for (std::size_t slot = 0; slot < fighters_.size(); ++slot) {
      if (fighters_[slot].fire != kNoFire) {
        crews[fighters_[slot].fire].push_back(slot);
        ++sent;
      }
    }
    reply.note(fmt::format("has a fire for {} of {} fighters", sent, fighters_.size()));
    for (const auto& [fire, crew] : crews) {
      const Cell place = state.fire(fire).cell;
      reply.mark(place.x, place.y, fmt::format("order for fighter_{}", fmt::join(crew, ", ")));
    }
  }

  /// Returns whether an intensity has changed.
  bool watch_fires(const State& state) {
    intensities_.resize(state.fires());
    bool changed = false;
    for (std::size_t number = 0; number < state.fires(); ++number) {
      const Fire fire = state.fire(number);
      changed = std::exchange(intensities_[number], fire.intensity) != fire.intensity || changed;
      if (number == stands_.size()) {
        stands_.push_back(*plan_.physics.city.stand(fire.cell));
      }
    }
    return changed;
  }

  /// The state does not say who is dead or follows another policy, but it shows who ignores orders.
  /// Returns whether anyone has started or stopped doing so.
  bool watch_fighters(const State& state, std::uint32_t tick) {
    bool changed = tick != ordered_at_ + 1;
    for (std::size_t slot = 0; slot < fighters_.size() && tick == ordered_at_ + 1; ++slot) {
      Subordinate& own = fighters_[slot];
      const bool obeys = own.expected ? *own.expected == state.fighter(slot) : own.obeys;
      changed = std::exchange(own.obeys, obeys) != obeys || changed;
    }
    return changed;
  }

  /// For each fighter, the fires that are worth a thought: its own, the nearest, and those that
  /// have nobody and to which it is among the nearest.
  std::vector<std::vector<int>> shortlists(const State& state) const {
    std::vector<int> burning;
    std::vector<Cell> stands;
    for (int fire = 0; fire < std::ssize(stands_); ++fire) {
      if (intensities_[fire] > 0) {
        burning.push_back(fire);
        stands.push_back(stands_[fire]);
      }
    }
    const CellIndex fires(std::move(stands));
    std::vector<std::vector<int>> lists;
    std::vector<Cell> places;
    std::vector<bool> attended(stands_.size());
    for (const Subordinate& own : fighters_) {
      places.push_back(state.fighter(lists.size()).cell);
      std::vector<int>& list = lists.emplace_back(fires.nearest(places.back(), kFiresPerFighter));
      std::ranges::transform(list, list.begin(), [&](int rank) { return burning[rank]; });
      if (own.fire != kNoFire && intensities_[own.fire] > 0) {
        add_once(list, own.fire);
        attended[own.fire] = attended[own.fire] || own.obeys;
      }
    }
    const CellIndex team(std::move(places));
    for (const int fire : burning) {
      if (!attended[fire] && burning.size() > kFiresPerFighter) {
        for (const int slot : team.nearest(stands_[fire], kFightersPerLoneFire)) {
          add_once(lists[slot], fire);
        }
      }
    }
    return lists;
  }

  static void add_once(std::vector<int>& list, int fire) {
    if (std::ranges::find(list, fire) == list.end()) {
      list.push_back(fire);
    }
  }

  void reassign(const State& state) {
    std::vector<Task> tasks;
    tasks.reserve(intensities_.size());
    for (const int intensity : intensities_) {
      Task& task = tasks.emplace_back();
      if (intensity > 0) {
        task.belief = plan_.forecast.certain(intensity);
        task.belief[intensity] = plan_.priority(intensity);
      }
    }
    const std::vector<std::vector<int>> lists = shortlists(state);
    Rows<Option> options;
    std::vector<int> chosen;
    for (std::size_t slot = 0; slot < fighters_.size(); ++slot) {
      const Fighter fighter = state.fighter(slot);
      if (fighters_[slot].obeys && !plan_.physics.is_scout(slot)) {
        for (const int fire : lists[slot]) {
          options.items.push_back({fire, navigator_.steps(fighter.cell, stands_[fire])});
        }
      } else if (fighter.fighting != 0) {
        tasks[fighter.fire].arrivals.push_back(0);
      }
      options.close_row();
      chosen.push_back(fighters_[slot].fire);
    }
    improve_crews(plan_.forecast, tasks, options, chosen);
    for (std::size_t slot = 0; slot < fighters_.size(); ++slot) {
      // Only an order to do something shows when a fighter obeys again.
      const bool tested = !fighters_[slot].obeys && !lists[slot].empty();
      fighters_[slot].fire = tested ? lists[slot].front() : chosen[slot];
    }
    navigator_.tidy();
  }

  /// The cell that the fighter's order names.
  Cell direct(const State& state, std::size_t slot) {
    Subordinate& own = fighters_[slot];
    const Cell here = state.fighter(slot).cell;
    if (own.fire == kNoFire) {
      own.expected.reset();
      return here;
    }
    if (here == stands_[own.fire]) {
      own.expected = {here, own.fire, 1};
      return state.fire(own.fire).cell;
    }
    own.expected = Fighter{navigator_.advance(here, stands_[own.fire])};
    return own.expected->cell;
  }

  const StreetPlan& plan_;
  Roads::Share share_;
  Navigator navigator_;
  std::vector<Subordinate> fighters_;
  std::vector<Cell> stands_;
  std::vector<int> intensities_;
  std::uint32_t ordered_at_ = 0;
};

static_assert(kNoFire == kNoTask);

}  // namespace

PolicySpec dispatcher_policy() {
  return {.domain = "fire",
          .name = "dispatcher",
          .help = "The coordinator sees everything and directs walking fighters",
          .keys = {StreetPlan::horizon_key()},
          .central = true,
          .defaults = {{"fire.setting", "walking"}},
          .check = requires_walking("dispatcher"),
          .build = build_minds<Dispatcher, DispatchPlan>};
}

}  // namespace muster::fire
