#include "world/fire/fire_world.h"

#include <algorithm>
#include <map>

#include "base/limits.h"

namespace muster::fire {
namespace {

static_assert(kNoFire == Space::kNoGroup);

/// The start of a shuffle of the sites, which notes only the places that it has disturbed.
std::vector<Cell> draw_positions(const City& city, std::size_t count, RandomKey key) {
  Random random(key, purpose("fire positions"));
  std::map<std::uint32_t, std::uint32_t> moved;
  const auto site_at = [&](std::uint32_t place) -> std::uint32_t& {
    return moved.try_emplace(place, city.sites()[place]).first->second;
  };
  std::vector<Cell> cells;
  for (std::uint32_t place = 0; place < count; ++place) {
    std::swap(site_at(place), site_at(place + random.below(city.sites().size() - place)));
    cells.push_back(city.cell(site_at(place)));
  }
  return cells;
}

std::vector<Fire> ignite(const Stage& stage, RandomKey key) {
  const Layout& layout = stage.layout;
  Random random(key, purpose("fire intensities"));
  std::vector<Fire> fires;
  for (const Cell cell : layout.positions.empty()
                             ? draw_positions(stage.physics.city, layout.fires, key)
                             : layout.positions) {
    fires.push_back({cell, layout.intensities.empty()
                               ? static_cast<int>(1 + random.below(stage.physics.law.levels()))
                               : layout.intensities[fires.size()]});
  }
  return fires;
}

std::vector<Cell> cells_of(const std::vector<Fire>& fires) {
  std::vector<Cell> cells(fires.size());
  std::ranges::transform(fires, cells.begin(), &Fire::cell);
  return cells;
}

}  // namespace

Stage::Stage(const Settings& settings)
    : physics(settings),
      layout(settings, physics.city),
      fighters(settings.count("agents")),
      max_steps(settings.count("fire.max_steps")) {}

FireWorld::FireWorld(const Stage& stage, RandomKey key)
    : stage_(stage),
      physics_(stage.physics),
      key_(key),
      fires_(ignite(stage, key)),
      index_(cells_of(fires_)),
      reach_(physics_.vision.reach()),
      efforts_(fires_.size()) {
  for (const Fire& fire : fires_) {
    stands_.push_back(*physics_.city.stand(fire.cell));
    reach_ = std::max(reach_, manhattan(fire.cell, stands_.back()));
  }
  place_fighters();
}

void FireWorld::place_fighters() {
  for (int fire = 0; fire < std::ssize(stage_.layout.fighters); ++fire) {
    fighters_.insert(fighters_.end(), stage_.layout.fighters[fire], {stands_[fire], fire});
  }
  Random random(key_, purpose("fighter positions"));
  const std::vector<std::uint32_t>& streets = physics_.city.streets();
  while (fighters_.size() < stage_.fighters) {
    if (stage_.layout.start_at_fires) {
      const auto fire = static_cast<int>(random.below(fires_.size()));
      fighters_.push_back({stands_[fire], fire});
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
  return physics_.city.in_sight(fighters_[from].cell, fighters_[to].cell);
}

void FireWorld::observe(std::span<Percepts> team) {
  std::vector<float> all_fires;
  if (physics_.sees_all) {
    all_fires.reserve(fires_.size() * Fire::kFloats);
    std::ranges::for_each(fires_, [&](const Fire& fire) { fire.write(all_fires); });
  }
  for (std::size_t agent = 0; agent < team.size(); ++agent) {
    const Fighter& fighter = fighters_[agent];
    const Cell post = fighter.fire == kNoFire ? Cell{-1, -1} : fires_[fighter.fire].cell;
    std::vector<float>& row = team[agent].observations.items;
    write_numbers(row, {fighter.cell.x, fighter.cell.y, post.x, post.y});
    if (physics_.sees_all) {
      row.insert(row.end(), all_fires.begin(), all_fires.end());
    } else {
      write_visible_fires(fighter.cell, row);
    }
    team[agent].observations.close_row();
    team[agent].rewards.push_back(curve_.empty() ? 0 : -curve_.back());
  }
}

void FireWorld::write_visible_fires(Cell from, std::vector<float>& row) const {
  const Outlook outlook(physics_.city, physics_.vision, from);
  index_.around(from, reach_, [&](int number) {
    const Fire& fire = fires_[number];
    if (stands_[number] == from || outlook.shows(fire.cell, fire.intensity)) {
      fire.write(row);
    }
  });
}

void FireWorld::describe(std::vector<float>& state) const {
  state.push_back(static_cast<float>(fires_.size()));
  state.push_back(static_cast<float>(fighters_.size()));
  std::ranges::for_each(fires_, [&](const Fire& fire) { fire.write(state); });
  std::ranges::for_each(fighters_, [&](const Fighter& fighter) { fighter.write(state); });
}

const char* FireWorld::objection(std::size_t agent, std::span<const float> action) const {
  if (std::max(std::abs(action[0]), std::abs(action[1])) > limits::kMapSide) {
    return "no city is that large";
  }
  const Cell offset = offset_of(action);
  if (!physics_.walks || std::max(std::abs(offset.x), std::abs(offset.y)) <= physics_.speed) {
    return nullptr;
  }
  const Cell here = fighters_[agent].cell;
  const int fire = physics_.city.contains(here + offset) ? index_.at(here + offset) : kNoFire;
  return fire != kNoFire && stands_[fire] == here
             ? nullptr
             : "an action is an offset from the fighter, who walks at most fire.speed cells";
}

int FireWorld::carry_out(Fighter& fighter, Cell target) {
  const City& city = physics_.city;
  const Cell origin = fighter.fire == kNoFire ? fighter.cell : fires_[fighter.fire].cell;
  const int jump = physics_.walks ? 0 : manhattan(origin, target);
  const int fire = city.is_building(target) ? index_.at(target) : kNoFire;
  fighter.fighting = 0;
  if (fire != kNoFire && (!physics_.walks || stands_[fire] == fighter.cell)) {
    fighter = {stands_[fire], fire, 1};
    ++fires_[fire].crew;
    efforts_[fire] += physics_.strength(jump);
    return jump;
  }
  if (target != fighter.cell && city.is_street(target) &&
      (!physics_.walks || city.within_steps(fighter.cell, target, physics_.speed))) {
    fighter = {target};
    ++walking_steps_;
    return jump;
  }
  return 0;
}

void FireWorld::step(const Moves& moves, Hearing& /*hearing*/) {
  double damage = 0;
  for (Fire& fire : fires_) {
    damage += physics_.law.damage(fire.intensity);
    fire.crew = 0;
  }
  std::ranges::fill(efforts_, 0);
  std::int64_t jumped = 0;
  for (std::size_t agent = 0; agent < fighters_.size(); ++agent) {
    Fighter& fighter = fighters_[agent];
    const Cell offset = offset_of(moves.actions.subspan(agent * kActionSize));
    jumped += carry_out(fighter, fighter.cell + offset);
  }
  change_fires(moves.tick);

  const double travel_cost = physics_.travel_cost * static_cast<double>(jumped);
  damage += travel_cost;
  travel_cost_ += travel_cost;
  damage_ += damage;
  discounted_damage_ += discount_ * damage;
  discount_ *= physics_.law.discount();
  curve_.push_back(static_cast<float>(damage));
}

void FireWorld::change_fires(std::uint32_t tick) {
  // Every fire takes its number, burning or not, so that it has the same luck under any policy.
  Random random(key_, purpose("burn"), tick);
  for (std::size_t number = 0; number < fires_.size(); ++number) {
    const double luck = random.uniform();
    int& intensity = fires_[number].intensity;
    if (intensity > 0) {
      const Change change = physics_.law.change(intensity, efforts_[number]);
      intensity += static_cast<int>(luck > 1 - change.grow) - static_cast<int>(luck < change.drop);
    }
  }
}

void FireWorld::hash(Digest& digest) const { digest.add_all(fires_).add_all(fighters_); }

bool FireWorld::burning() const {
  return std::ranges::any_of(fires_, [](const Fire& fire) { return fire.intensity > 0; });
}

bool FireWorld::done() const { return !burning() || curve_.size() >= stage_.max_steps; }

Outcome FireWorld::outcome() const {
  const auto fighter_steps = static_cast<double>(curve_.size() * fighters_.size());
  return {.finished = !burning(),
          .values = {damage_, discounted_damage_, travel_cost_,
                     static_cast<double>(walking_steps_) / fighter_steps},
          .curve = curve_};
}

}  // namespace muster::fire
