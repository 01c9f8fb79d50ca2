#include "agent/fire/team/tasks.h"

#include <algorithm>
#include <cmath>

#include "base/limits.h"

namespace muster::fire {
namespace {

// A group of up to kUsualGroup weighs so many tasks, and a larger one more.
constexpr std::size_t kUsualGroup = 6;
constexpr std::size_t kNearFires = 5;
constexpr std::size_t kNearSquares = 4;
constexpr std::size_t kFarTasks = 2;
constexpr std::size_t kLeadsPerSquare = 3;
// How far is near: for fires in horizons on foot, for squares in districts.
constexpr int kFireReaches = 3;
constexpr int kRings = 2;
/// Each of a crew up to this size is needed where it is.
constexpr int kNeededCrew = 2;
/// It holds on to the ways that it has used in so many ticks, however small the cache of them is.
constexpr int kTicksHeld = 8;

/// A fire that was left alone has lit others, at least in so many steps.
constexpr int kLongestNeglect = 10;
/// In a team with less than a fighter to a square, one who searches a square goes on to those
/// around it. This is what is left of them.
constexpr float kBesideSearcher = 0.45F;
/// One fighter can put out only one fire, however many it finds.
constexpr float kSaturation = 1.2F;

bool are_adjacent(Cell a, Cell b) {
  return a != b && std::abs(a.x - b.x) <= 1 && std::abs(a.y - b.y) <= 1;
}

}  // namespace

void Tasks::list(const Knowledge& known) {
  const Claim* own = &known.own();
  list(known, {&own, 1});
}

[[gnu::flatten]] void Tasks::list(const Knowledge& known, std::span<const Claim* const> group) {
  const Claim& first = *group.front();
  const bool scouts = model_.physics.is_scout(first.id);
  sight_ = &model_.sight_of(first.id);
  speed_ = model_.physics.speed_of(first.id);
  speed_reciprocal_ = ((1 << 24) + speed_ - 1) / speed_;
  if (std::abs(known.tick() - tidied_at_) >= kTicksHeld) {
    navigator_.tidy(model_.roads.capacity() / 4);
    tidied_at_ = known.tick();
  }
  targets_.clear();
  goals_.clear();
  prospects_.clear();
  tallies_.clear();
  rivals_.clear();
  by_hash_.fill(kNoTask);

  const std::size_t more = group.size() - std::min(group.size(), kUsualGroup);
  // Long ways are costly to work out. So it looks further only for what it finds none of nearby,
  // and not while it is needed at a fire, or in a crowd.
  const Sighting* own =
      first.route.target().is_fire() ? known.fires().find(first.route.target().id) : nullptr;
  const bool is_needed = own != nullptr && own->intensity > 0 && own->crew <= kNeededCrew;
  const bool looks_far = !is_needed && !known.is_in_crowd();
  if (!scouts) {
    add_fires(known, first.cell, kNearFires + more,
              known.is_in_crowd() ? model_.crowd_reach() : kFireReaches * model_.reach);
    if (size() == 0 && looks_far) {
      add_fires(known, first.cell, kFarTasks, 2 * limits::kMapSide);
    }
  }
  const int fires = size();
  add_squares(known, first.cell, kNearSquares + more, known.is_in_crowd() ? 1 : kRings);
  if (size() == fires && looks_far) {
    add_squares(known, first.cell, kFarTasks, limits::kMapSide);
  }
  for (const Claim* member : group) {
    const Target target = member->route.target();
    if (find(target) != kNoTask || !known.is_open(target)) {
      continue;
    }
    if (!target.is_fire()) {
      add_square(known, target.place(), known.search().fires_in(target.place(), known.density()));
    } else if (!scouts) {
      add_fire(known, *known.fires().find(target.id));
    }
  }

  for (const Claim& claim : known.claims()) {
    count(known, claim, group);
  }
  count(known, known.own(), group);
  price(known);
}

std::uint8_t Tasks::slot_of(Target target) const {
  auto slot = static_cast<std::uint8_t>(target.id * 0x9E3779B1U >> 24);
  while (by_hash_[slot] != kNoTask && targets_[by_hash_[slot]] != target) {
    ++slot;
  }
  return slot;
}

void Tasks::keep_best(std::size_t count, Candidate candidate) {
  if (candidates_.size() < count) {
    candidates_.push_back(candidate);
  } else if (candidate.merit <= candidates_.back().merit) {
    return;
  }
  std::size_t place = candidates_.size() - 1;
  for (; place > 0 && candidates_[place - 1].merit < candidate.merit; --place) {
    candidates_[place] = candidates_[place - 1];
  }
  candidates_[place] = candidate;
}

void Tasks::add_fires(const Knowledge& known, Cell centre, std::size_t count, int radius) {
  candidates_.clear();
  for (const Sighting& fire : known.fires()) {
    const int distance = manhattan(centre, fire.stand);
    if (fire.intensity > 0 && distance <= radius && !known.is_left_to_others(fire)) {
      // One that has a crew is worth about as much as one without, a horizon further off.
      const int handicap = fire.crew > 0 ? model_.reach / 2 : 0;
      keep_best(count, {static_cast<float>(-distance - handicap), {fire.id}});
    }
  }
  for (const Candidate& fire : candidates_) {
    add_fire(known, *known.fires().find(fire.target.id));
  }
}

void Tasks::add_squares(const Knowledge& known, Cell centre, std::size_t count, int rings) {
  leads_.clear();
  candidates_.clear();
  known.search().leads_near(centre, kLeadsPerSquare * count, rings, known.density(), leads_);
  const std::span<const float> discounts = model_.discounts(Target::square({}));
  for (const SearchMap::Lead& lead : leads_) {
    const int cells = manhattan(centre, Squares::centre(lead.square));
    if (known.is_in_crowd() && cells > model_.crowd_reach()) {
      continue;
    }
    const std::size_t steps = cells * speed_reciprocal_ >> 24;
    keep_best(count, {std::min(lead.fires, 1.0F) * model_.squares.workload(lead.square) *
                          discounts[std::min(steps, discounts.size() - 1)],
                      Target::square(lead.square), lead.fires});
  }
  for (const Candidate& square : candidates_) {
    add_square(known, square.target.place(), square.fires);
  }
}

void Tasks::add_fire(const Knowledge& known, const Sighting& fire) {
  const int neglect = fire.crew > 0 ? 0 : std::min(known.tick() - fire.tick, kLongestNeglect);
  const auto fires = static_cast<float>((1 + model_.physics.spread.chance * neglect) *
                                        model_.priority(fire.intensity));
  add({fire.id}, fire.stand, fires * model_.squares.workload(Squares::square_of(fire.cell())),
      {fire.tick, fire.intensity, std::min(fire.crew, Arrivals::kMost)});
}

void Tasks::add_square(const Knowledge& known, Cell square, float fires) {
  const bool has_company =
      model_.is_sparse() && std::ranges::any_of(known.claims(), [&](const Claim& claim) {
        const Target other = claim.route.target();
        return !other.is_fire() && are_adjacent(other.place(), square);
      });
  const float expected = model_.search_weight * fires * (has_company ? kBesideSearcher : 1);
  const Target target = Target::square(square);
  add(target, known.goal(target, *sight_),
      model_.squares.workload(square) * expected / (1 + kSaturation * expected),
      {known.search().searched_at(square)});
}

/// The streets from which a stranger would soon be at the goal, or 0 if it expects none.
int Tasks::approaches(Cell goal) {
  if (approaches_.empty()) {
    return 0;
  }
  std::uint8_t& known = approaches_[model_.physics.city.index(goal)];
  if (known == 0) {
    known = static_cast<std::uint8_t>(
        DistanceField(model_.roads, goal, TeamModel::kApproach).covered());
  }
  return known;
}

void Tasks::add(Target target, Cell goal, float weight, const Tally& tally) {
  by_hash_[slot_of(target)] = static_cast<std::int8_t>(size());
  targets_.push_back(target);
  goals_.push_back(goal);
  const int streets = approaches(goal);
  prospects_.push_back({.weight = weight / std::sqrt(static_cast<float>(std::max(streets, 1))),
                        .discounts = model_.discounts(target, streets)});
  tallies_.push_back(tally);
}

void Tasks::count(const Knowledge& known, const Claim& claim, std::span<const Claim* const> group) {
  const int now = known.tick();
  for (const Stop& stop : claim.route.all()) {
    const int task = find(stop.target);
    if (task == kNoTask) {
      continue;
    }
    const bool is_in_group = std::ranges::count(group, &claim) > 0;
    Tally& tally = tallies_[task];
    // One who was due before the sighting is in its head count, or else never came.
    const bool is_counted = stop.arrival < tally.news_tick;
    const bool has_started = stop.arrival < model_.format.tick_of(claim.stamp);
    if (is_counted || has_started) {
      tally.started += is_counted ? 0 : 1;
      tally.withdrawn += is_in_group ? 1 : 0;
    } else if (!is_in_group) {
      count_in(prospects_[task].others, stop.arrival - now + model_.habits.lateness);
    }
    if (!is_counted && stop.arrival < now) {
      tally.first_due =
          tally.arrived++ == 0 ? stop.arrival : std::min(tally.first_due, stop.arrival);
    }
    if (!is_in_group && (!is_counted || tally.head_count > 0)) {
      rivals_.push_back({task, std::max(stop.arrival - now, -1), claim.id});
    }
  }
}

void Tasks::price(const Knowledge& known) {
  const int now = known.tick();
  for (int task = 0; task < size(); ++task) {
    const Tally& tally = tallies_[task];
    const int present = std::max(tally.head_count, tally.started);
    const int fought_since = tally.head_count > 0 ? tally.news_tick
                             : tally.arrived > 0  ? tally.first_due
                                                  : now;
    prospects_[task].fire = {tally.intensity, fought_since - tally.news_tick, now - fought_since,
                             present + tally.arrived - tally.started};
    for (int there = tally.withdrawn; there < present; ++there) {
      count_in(prospects_[task].others, 0);
    }
  }
}

int Tasks::strangers(int task) const {
  const Tally& tally = tallies_[task];
  const auto is_there = [&](const Rival& rival) { return rival.task == task && rival.delay < 0; };
  return tally.head_count - tally.withdrawn -
         static_cast<int>(std::ranges::count_if(rivals_, is_there));
}

float Tasks::gain(int task, int delay, Arrivals others) {
  const Prospect& prospect = prospects_[task];
  const float saved = gains_.gains(prospect.fire, others)[Arrivals::period_of(delay)];
  return saved < 0 ? -1 : prospect.scale(delay) * saved;
}

/// The cells of a way, for a plan. `field` is one of the goal's from an earlier call, or null.
[[gnu::always_inline]] inline int Tasks::way(Cell from, Cell goal, const DistanceField*& field) {
  const int longest = model_.habits.longest_measured_way;
  const int least = manhattan(from, goal);
  if (least > longest) {
    return least;
  }
  int cells = field != nullptr ? field->at(from) : DistanceField::kUnknown;
  if (cells == DistanceField::kUnknown) {
    field = &navigator_.field(from, goal);
    cells = field->at(from);
  }
  return cells;
}

int Tasks::steps(Cell from, int task) {
  const DistanceField* field = nullptr;
  return steps_for(way(from, goals_[task], field));
}

std::vector<Cell> Tasks::first_steps(Cell from) {
  std::vector<Cell> ends;
  for (const Cell goal : goals_) {
    const DistanceField& field = navigator_.field(from, goal);
    Cell end = from;
    for (int left = speed_; left > 0 && end != goal; --left) {
      end = field.advance(end, 1);
      if (std::ranges::find(ends, end) == ends.end()) {
        ends.push_back(end);
      }
    }
  }
  return ends;
}

/// Where the fighter is at the start of a tick, if it keeps to its claim.
Cell Tasks::whereabouts(const Knowledge& known, const Claim& claim, int tick) {
  const int steps = tick - model_.format.tick_of(claim.stamp + 1);
  const int task = steps <= 0 || &claim == &known.own() ? kNoTask : find(claim.route.target());
  return task == kNoTask || claim.cell == goals_[task] ||
                 manhattan(claim.cell, goals_[task]) > model_.habits.longest_measured_way
             ? claim.cell
             : navigator_.field(claim.cell, goals_[task]).advance(claim.cell, steps * speed_);
}

std::span<const Target> Tasks::assign(const Knowledge& known, std::span<const Claim* const> group,
                                      int lag) {
  // In the order of the slots, so that ties fall alike for all who plan.
  std::array<std::size_t, kLargestGroup> seat{};
  places_.resize(group.size());
  chosen_.resize(group.size());
  std::array<int, kLargestGroup> lags{};
  for (std::size_t member = 0; member < group.size(); ++member) {
    const Claim& claim = *group[member];
    seat[member] =
        std::ranges::count_if(group, [&](const Claim* other) { return other->id < claim.id; });
    lags[seat[member]] = &claim == &known.own() ? 0 : lag;
    places_[seat[member]] = whereabouts(known, claim, known.tick() + lag);
    chosen_[seat[member]] = find(claim.route.target());
  }
  delays_.resize(group.size() * size());
  int* delay = delays_.data();
  for (int task = 0; task < size(); ++task) {
    const DistanceField* field = nullptr;
    for (std::size_t member = 0; member < group.size(); ++member) {
      const int walk = steps_for(way(places_[member], goals_[task], field));
      *delay++ = walk + (lag == 0 || (walk == 0 && chosen_[member] == task) ? 0 : lags[member]);
    }
  }
  planner_.improve(prospects_, delays_, chosen_);
  assigned_.resize(group.size());
  for (std::size_t member = 0; member < group.size(); ++member) {
    assigned_[member] = target(chosen_[seat[member]]);
  }
  return assigned_;
}

}  // namespace muster::fire
