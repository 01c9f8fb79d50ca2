#include "world/fire/fire_world.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"

namespace muster::fire {

namespace {

static_assert(kNoFire == Space::kNoGroup);

/// From this discount on, the steps that the limit cuts off would not change `damage`.
constexpr double kNegligibleWeight = 1e-9;

/// In the lane whose observation comes next.
bool has_order(const Percepts& percepts) {
  return !percepts.orders.empty() &&
         !std::ranges::binary_search(percepts.unordered, percepts.observations.size());
}

}  // namespace

Config::Config(const Settings& settings)
    : physics(settings),
      sightlines(physics.city),
      layout(settings, physics.city),
      scoring(settings),
      fighters(settings.count("agents")),
      max_steps(settings.count("fire.max_steps")),
      spares_ordered(!settings.has("command") && !settings.has("team")),
      fires_first(settings.text("fire.first") == "fires") {}

FireWorld::FireWorld(const Config& config, RandomKey key)
    : config_(config),
      physics_(config.physics),
      fires_(physics_, config.layout, key),
      jumps_(config.fighters),
      rewards_(config.fighters) {
  place_fighters(key);
  if (config.fires_first) {
    unpaid_damage_ = burn(0);
  }
}

void FireWorld::place_fighters(RandomKey key) {
  const Layout& layout = config_.layout;
  for (int fire = 0; fire < std::ssize(layout.fighters); ++fire) {
    fighters_.insert(fighters_.end(), layout.fighters[fire], {fires_.stand(fire), fire});
  }
  Random random(key, purpose("fighter positions"));
  const std::vector<std::uint32_t>& streets = physics_.city.streets();
  while (fighters_.size() < config_.fighters) {
    if (!layout.stations.empty()) {
      fighters_.push_back({layout.stations[fighters_.size() % layout.stations.size()]});
    } else if (layout.start_at_fires) {
      const auto fire = static_cast<int>(random.below(fires_.size()));
      fighters_.push_back({fires_.stand(fire), fire});
    } else {
      fighters_.push_back({physics_.city.cell(streets[random.below(streets.size())])});
    }
  }
}

Point FireWorld::position(std::size_t agent) const {
  const Cell cell = fighters_[agent].cell;
  return {static_cast<double>(cell.x), static_cast<double>(cell.y)};
}

bool FireWorld::in_sight(std::size_t from, std::size_t to) const {
  return config_.sightlines.is_clear(fighters_[from].cell, fighters_[to].cell);
}

std::size_t FireWorld::walls(Point from, Point to) const {
  const auto cell = [](Point at) { return Cell{static_cast<int>(at.x), static_cast<int>(at.y)}; };
  return static_cast<std::size_t>(physics_.city.buildings_between(cell(from), cell(to)));
}

void FireWorld::observe(std::span<Percepts> team) {
  std::vector<float> all_fires;
  if (physics_.sees_all) {
    all_fires.reserve(fires_.size() * Fire::kFloats);
    fires_.write_all(all_fires);
  }
  const bool spare_ordered = config_.spares_ordered && fires_.size() > kMostFiresUnread;
  for (std::size_t agent = 0; agent < team.size(); ++agent) {
    const Fighter& fighter = fighters_[agent];
    const Cell post = fighter.fire == kNoFire ? Cell{-1, -1} : fires_[fighter.fire].cell;
    std::vector<float>& row = team[agent].observations.items;
    write_numbers(row, {fighter.cell.x, fighter.cell.y, post.x, post.y});
    if (!physics_.sees_all) {
      fires_.write_visible(fighter.cell, physics_.vision_of(agent), row);
    } else if (!spare_ordered || !has_order(team[agent])) {
      row.insert(row.end(), all_fires.begin(), all_fires.end());
    }
    team[agent].observations.close_row();
    team[agent].rewards.push_back(rewards_[agent]);
  }
}

void FireWorld::describe(std::vector<float>& state) const {
  state.push_back(static_cast<float>(fires_.size()));
  state.push_back(static_cast<float>(fighters_.size()));
  fires_.write_all(state);
  std::ranges::for_each(fighters_, [&](const Fighter& fighter) { fighter.write(state); });
  fires_.write_fuel(state);
}

const char* FireWorld::objection(std::size_t agent, std::span<const float> action) const {
  if (std::max(std::abs(action[0]), std::abs(action[1])) > limits::kMapSide) {
    return "no city is that large";
  }
  const Cell offset = offset_of(action);
  if (!physics_.walks ||
      std::max(std::abs(offset.x), std::abs(offset.y)) <= physics_.speed_of(agent)) {
    return nullptr;
  }
  const Cell here = fighters_[agent].cell;
  if (const int fire = fires_.at(here + offset); fire != kNoFire && fires_.stand(fire) == here) {
    return nullptr;
  }
  return physics_.is_scout(agent)
             ? "an action is an offset from the scout, who walks at most fire.scout.speed cells"
             : "an action is an offset from the fighter, who walks at most fire.speed cells";
}

int FireWorld::carry_out(std::size_t agent, Cell target) {
  const City& city = physics_.city;
  Fighter& fighter = fighters_[agent];
  const Cell origin = fighter.fire == kNoFire ? fighter.cell : fires_[fighter.fire].cell;
  const int jump = physics_.walks ? 0 : manhattan(origin, target);
  const int fire = city.is_building(target) ? fires_.at(target) : kNoFire;
  fighter.fighting = 0;
  if (fire != kNoFire && (!physics_.walks || fires_.stand(fire) == fighter.cell)) {
    fighter = {fires_.stand(fire), fire};
    if (!physics_.is_scout(agent)) {
      fighter.fighting = 1;
      fires_.add_fighter(fire, physics_.strength(jump));
    }
    return jump;
  }
  if (target != fighter.cell && city.is_street(target) &&
      (!physics_.walks || city.within_steps(fighter.cell, target, physics_.speed_of(agent)))) {
    fighter = {target};
    ++walking_steps_;
    return jump;
  }
  return 0;
}

void FireWorld::step(const Moves& moves, Hearing& /*hearing*/) {
  fires_.dismiss_crews();
  double cells_teleported = 0;
  for (std::size_t agent = 0; agent < fighters_.size(); ++agent) {
    const Cell offset = offset_of(moves.actions.subspan(agent * kActionSize));
    jumps_[agent] = carry_out(agent, fighters_[agent].cell + offset);
    cells_teleported += jumps_[agent];
  }
  if (config_.scoring.difference_reward) {
    pay_differences();
  }
  const double damage = burn(cells_teleported) + std::exchange(unpaid_damage_, 0);
  if (!config_.scoring.difference_reward) {
    std::ranges::fill(rewards_, static_cast<float>(-damage));
  }
}

/// What each agent's action spares, against waiting, with everyone else's action as it is.
void FireWorld::pay_differences() {
  const Scoring& scoring = config_.scoring;
  for (std::size_t agent = 0; agent < fighters_.size(); ++agent) {
    const Fighter& fighter = fighters_[agent];
    const int jump = jumps_[agent];
    const double spared =
        fighter.fighting == 1 ? fires_.damage_spared(fighter.fire, physics_.strength(jump)) : 0;
    rewards_[agent] = static_cast<float>(
        score_.weight * (scoring.damage_discount * spared - scoring.travel_charge * jump));
  }
}

double FireWorld::burn(double cells_teleported) {
  const double fire_damage = fires_.damage();
  fires_.change(steps());
  return score_.add(config_.scoring, fire_damage, cells_teleported);
}

void FireWorld::hash(Digest& digest) const {
  fires_.hash(digest);
  digest.add_all(fighters_);
}

bool FireWorld::over() const {
  return fires_.burning() == 0 && steps() >= physics_.spread.ignition_until;
}

bool FireWorld::done() const { return over() || steps() >= config_.max_steps; }

Outcome FireWorld::outcome() const {
  const std::size_t ticks = steps() - (config_.fires_first ? 1 : 0);
  const double walking_share =
      static_cast<double>(walking_steps_) / static_cast<double>(ticks * fighters_.size());
  Outcome outcome{
      .finished = over() || score_.weight < kNegligibleWeight,
      .values = {score_.damage, score_.discounted_damage, score_.travel_cost, walking_share,
                 static_cast<double>(fires_.ignited()), static_cast<double>(fires_.lost())},
      .curve = score_.curve};
  if (config_.scoring.damage_discount < 1) {
    outcome.values.push_back(score_.undiscounted_damage);
    outcome.values.push_back(static_cast<double>(fires_.burning()));
  }
  return outcome;
}

}  // namespace muster::fire
