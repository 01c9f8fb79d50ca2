#include "agent/fire/team/firefighter.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/fire/views.h"

namespace muster::fire {
namespace {

constexpr std::size_t kLargestNeighbourhood = kUsualHabits.neighbourhood;
constexpr int kSlotBits = 24;
constexpr std::uint64_t kNoNeighbour = ~std::uint64_t{0};
/// A neighbour's place is guessed from a claim up to this many ticks older than the freshest.
constexpr int kOldestNeighbour = 3;
/// Before the first messages, a task that is this many steps further off counts about half again.
constexpr int kFirstPatience = 2;
constexpr int kMostTurns = 8;
// The unseen sites that a step must show to be worth one cell of its way to a fire, or to a square.
constexpr float kSitesPerCellToFire = 6;
constexpr float kSitesPerCellToSquare = 0.9F;
/// Where fires start later there is always a square to look at again. But a listed fire may show
/// only from its stand, so after this many horizons without an alarm a fighter strolls by turns.
constexpr int kQuietHorizons = 20;
constexpr int kStrollTicks = 64;
constexpr int kShortestStroll = 12;  ///< In cells. Strolls get longer while all is quiet.

Cell walk_straight(const City& city, Cell from, Cell step, int cells) {
  for (; cells > 0 && city.is_street(from + step); --cells) {
    from = from + step;
  }
  return from;
}

}  // namespace

Firefighter::Firefighter(const TeamModel& model, const Identity& who)
    : model_(model), known_(model, who.slot), key_(who.key), inertia_(who.key) {}

void Firefighter::think(const Percept& percept) {
  const bool resumes = acted_at_ + 1 != static_cast<int>(percept.tick) &&
                       known_.tick() != static_cast<int>(percept.tick);
  known_.update(percept);
  Claim& own = known_.own();
  own.stamp = known_.stamp();
  own.cell = known_.here();
  if (resumes) {  // It starts, or it has been under a coordinator's orders.
    own.route = {};
    if (const std::optional<Cell> post = Observation(percept.observation).post();
        post && !model_.physics.is_scout(own.id)) {
      own.route.add({Target::fire(*post), std::max(known_.tick() - 1, 0)});
    }
    pursued_ = target();
  }
  if (!known_.is_open(pursued_) || target() != pursued_ || !inertia_.stands_firm(percept.tick)) {
    choose();
  }
}

void Firefighter::talk(const Percept& percept, Reply reply) {
  think(percept);
  speak(reply);
}

void Firefighter::act(const Percept& percept, Reply reply) {
  think(percept);
  inertia_.note(!known_.is_open(pursued_), target() != pursued_);
  pursued_ = target();
  acted_at_ = known_.tick();
  const Cell next = step(percept);
  aim(reply.action, known_.here(), next);
  known_.own().cell = model_.physics.city.is_street(next) ? next : known_.here();
  speak(reply);
  if (reply.watched()) {
    annotate(reply);
  }
}

bool Firefighter::should_plan() {
  // In a sparse team a walker mostly has the streets to itself, so each step shows it something
  // new.
  const double lifetime = known_.is_fighting() ? known_.habits().fighting_plan * model_.horizon
                          : model_.is_sparse() ? 1
                                               : known_.habits().walking_plan * model_.horizon;
  const bool is_due = known_.take_news() || planned_at_ + lifetime <= known_.tick() ||
                      (target() && !known_.is_open(target()));
  planned_at_ = is_due ? known_.tick() : planned_at_;
  return is_due;
}

Target Firefighter::plan_with_neighbours() {
  const Claim& own = known_.own();
  const std::size_t neighbourhood = known_.habits().neighbourhood;
  const int oldest = known_.mail_stamp() - kOldestNeighbour * model_.rounds;
  // The nearest, each as its rank followed by its place among the claims. Of those who stand
  // together, slots in a row make a group.
  std::array<std::uint64_t, kLargestNeighbourhood - 1> nearest;
  nearest.fill(kNoNeighbour);
  for (std::uint64_t place = 0; const Claim& claim : known_.claims()) {
    const bool is_neighbour = claim.stamp >= oldest && claim.cell != kNowhere &&
                              model_.physics.is_scout(claim.id) == model_.physics.is_scout(own.id);
    const std::uint64_t distance = 2 * manhattan(own.cell, claim.cell) +
                                   (claim.id / neighbourhood != own.id / neighbourhood ? 1 : 0);
    std::uint64_t entry =
        is_neighbour ? (distance << kSlotBits | claim.id) << kSlotBits | place : kNoNeighbour;
    for (std::uint64_t& kept : nearest) {
      const std::uint64_t nearer = std::min(kept, entry);
      entry += std::exchange(kept, nearer) - nearer;  // The other one, without a branch.
    }
    ++place;
  }
  std::array<const Claim*, kLargestNeighbourhood> group{&own};
  std::size_t size = 1;
  for (; size < neighbourhood && nearest[size - 1] != kNoNeighbour; ++size) {
    group[size] = &known_.claims().begin()[nearest[size - 1] % (1 << kSlotBits)];
  }
  Tasks& tasks = this->tasks();
  tasks.list(known_, {group.data(), size});
  return tasks.assign(known_, {group.data(), size}, 0).front();
}

void Firefighter::take(Target next) {
  Claim& own = known_.own();
  if (next == target()) {
    return;
  }
  own.route = {};
  if (next) {
    const Cell goal = known_.goal(next, model_.sight_of(own.id));
    const int speed = model_.physics.speed_of(own.id);
    const int cells = model_.workspace().navigator.field(own.cell, goal).at(own.cell);
    const bool carries_on = next == pursued_ && cells == 0 && fought_at_ + 1 == known_.tick();
    own.route.add({next, carries_on ? fought_at_ : known_.tick() + (cells + speed - 1) / speed});
  }
}

/// The cell that its action names.
Cell Firefighter::step(const Percept& percept) {
  const Cell here = known_.here();
  const int quiet =
      known_.tick() - std::max<int>(known_.alarmed_at(), model_.physics.spread.ignition_until);
  const bool is_restless = quiet > kQuietHorizons * model_.horizon && !target().is_fire() &&
                           model_.physics.spread.adds_fires() && quiet / kStrollTicks % 2 == 0;
  if (is_waiting()) {
    return here;
  }
  if (!target() || is_restless) {
    if (!stroller_) {
      stroller_ =
          std::make_unique<Walker>(model_.roads, model_.physics.speed_of(known_.own().id), key_);
    }
    return stroller_->wander(
        here, percept.tick,
        std::min(kShortestStroll + std::max(quiet, 0) / 4, Walker::kLongestStroll));
  }
  const Cell goal = known_.goal(target(), model_.sight_of(known_.own().id));
  if (here != goal || !target().is_fire()) {
    return known_.stamp() == 0 && model_.habits.expects_strangers ? first_step()
                                                                  : step_towards(goal);
  }
  const Observation seen(percept.observation);
  for (std::size_t number = 0; number < seen.fires(); ++number) {
    if (seen.fire(number).cell == target().place()) {
      fought_at_ = known_.tick();
      return target().place();
    }
  }
  known_.dismiss(target());
  return here;
}

/// Before it has heard from anyone, its target is a guess that the first messages often undo. So it
/// steps to where its tasks are worth the most in sum, and claims the best from there.
Cell Firefighter::first_step() {
  Tasks& tasks = this->tasks();
  tasks.list(known_);
  Cell best = known_.here();
  float highest = -1;
  for (const Cell end : tasks.first_steps(known_.here())) {
    float sum = 0;
    float most = -1;
    Stop stop;
    for (int task = 0; task < tasks.size(); ++task) {
      const int delay = 1 + tasks.steps(end, task);
      const float gain = std::max(tasks.gain(task, delay), 0.0F);
      sum += gain / static_cast<float>(kFirstPatience + delay);
      stop = gain > most ? Stop{tasks.target(task), delay} : stop;
      most = std::max(gain, most);
    }
    if (sum > highest) {
      best = end;
      highest = sum;
      known_.own().route.stops[0] = stop;
    }
  }
  pursued_ = target();
  return best;
}

/// It takes the shortest way. In a sparse team it turns aside if another step, straight or with one
/// turn, shows so much more.
Cell Firefighter::step_towards(Cell goal) {
  Claim& own = known_.own();
  Navigator& navigator = model_.workspace().navigator;
  const int speed = model_.physics.speed_of(own.id);
  const int cells = navigator.field(own.cell, goal).at(own.cell);
  own.route.stops[0].arrival = known_.tick() + (cells + speed - 1) / speed;
  Cell best = navigator.field(own.cell, goal).advance(own.cell, speed);
  if (!model_.is_sparse() ||
      (target().is_fire() && (cells <= speed || !known_.search().has_leads_near(own.cell)))) {
    return best;
  }
  const Sight& sight = model_.sight_of(own.id);
  const float per_cell = target().is_fire() ? kSitesPerCellToFire : kSitesPerCellToSquare;
  const auto shown = [&](Cell end) {
    return static_cast<float>(known_.search().pending_among(sight.from(end)));
  };
  float highest = shown(best) + per_cell * static_cast<float>(std::min(cells, speed));
  for (std::size_t first = 0; first < kSteps.size(); ++first) {
    const Cell turn = walk_straight(model_.physics.city, own.cell, kSteps[first], (speed + 1) / 2);
    for (std::size_t second = 0; second < kSteps.size() && turn != own.cell; ++second) {
      const Cell end = walk_straight(model_.physics.city, turn, kSteps[second], speed / 2);
      const float sites = end == own.cell || end == best ? 0 : shown(end);
      if (sites > 0 && sites + per_cell * static_cast<float>(speed) > highest) {
        const float merit =
            sites + per_cell * static_cast<float>(cells - navigator.field(end, goal).at(end));
        best = merit > highest ? end : best;
        highest = std::max(merit, highest);
      }
    }
  }
  return best;
}

bool Firefighter::broadcast(const Reply& reply, int orders_since) const {
  // Those who have been in touch know the same, so they take turns to say it all.
  const int turns =
      is_waiting() ? kMostTurns
                   : std::clamp((known_.company() + 1) / known_.habits().speakers, 1, kMostTurns);
  const bool is_brief = model_.format.is_roomy() && (known_.stamp() + known_.own().id) % turns != 0;
  return model_.workspace().briefing.write(
      known_, {known_.here(), kNobody, is_brief ? known_.tick() : kLongAgo, orders_since},
      reply.message);
}

void Firefighter::annotate(const Reply& reply) const {
  const Cell place = target().centre();
  const std::string task =
      !target() ? "strolls"
                : fmt::format("{} [{}, {}]", target().is_fire() ? "fights" : "searches around",
                              place.x, place.y);
  const std::string why = reason();
  reply.note(why.empty() ? task : fmt::format("{}; {}", task, why));
  if (target()) {
    reply.mark(place.x, place.y, target().is_fire() ? "fire" : "search");
  }
}

}  // namespace muster::fire
