#include "world/fire/fires.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "model/portable_math.h"

namespace muster::fire {
namespace {

/// The start of a shuffle of the sites, which stores only the places that it has swapped.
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

std::vector<Fire> first_fires(const Physics& physics, const Layout& layout, RandomKey key) {
  Random random(key, purpose("fire intensities"));
  std::vector<Fire> fires;
  for (const Cell cell : layout.positions.empty() ? draw_positions(physics.city, layout.fires, key)
                                                  : layout.positions) {
    fires.push_back({cell, layout.intensities.empty()
                               ? static_cast<int>(1 + random.below(physics.law.levels()))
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

Fires::Fires(const Physics& physics, const Layout& layout, RandomKey key)
    : physics_(physics),
      key_(key),
      fires_(first_fires(physics, layout, key)),
      index_(cells_of(fires_)) {
  for (const Fire& fire : fires_) {
    add_site(fire);
  }
}

void Fires::add_site(const Fire& fire) {
  if (fire.intensity > 0) {
    burning_.push_back(static_cast<int>(sites_.size()));
    ++ignited_;
  }
  sites_.push_back({.stand = *physics_.city.stand(fire.cell), .fuel = physics_.spread.fuel});
  furthest_stand_ = std::max(furthest_stand_, manhattan(fire.cell, sites_.back().stand));
}

bool Fires::can_ignite(Cell cell) const {
  return physics_.city.is_site(cell) && at(cell) == kNoFire;
}

void Fires::ignite(Cell cell) {
  if (can_ignite(cell)) {
    index_.add(cell);
    fires_.push_back({cell, 1});
    add_site(fires_.back());
  }
}

double Fires::damage() const {
  double damage = 0;
  for (const int number : burning_) {
    damage += physics_.law.damage(fires_[number].intensity);
  }
  return damage;
}

void Fires::dismiss_crews() {
  for (const int number : fought_) {
    fires_[number].crew = 0;
    sites_[number].effort = 0;
  }
  fought_.clear();
}

void Fires::add_fighter(int number, double strength) {
  if (fires_[number].crew++ == 0) {
    fought_.push_back(number);
  }
  sites_[number].effort += strength;
}

double Fires::damage_spared(int number, double strength) const {
  const Law& law = physics_.law;
  const Site& site = sites_[number];
  const int now = fires_[number].intensity;
  if (now == 0 || (physics_.spread.fuel > 0 && site.fuel <= now)) {
    return 0;
  }
  double exposure = 0;
  for (const Spread::Neighbour& neighbour : physics_.spread.neighbours) {
    exposure += can_ignite(fires_[number].cell + neighbour.offset) ? neighbour.exposure : 0;
  }
  const auto damage_at = [&](int intensity) {
    return law.damage(intensity) + law.damage(1) * spread_chance(intensity) * exposure;
  };
  const auto expected = [&](double effort) {
    const Change change = law.change(now, effort);
    return change.drop * damage_at(now - 1) + change.stay * damage_at(now) +
           change.grow * damage_at(std::min(now + 1, static_cast<int>(law.levels())));
  };
  return expected(std::max(site.effort - strength, 0.0)) - expected(site.effort);
}

void Fires::change(std::uint32_t step) {
  draw_luck(step);
  for (std::size_t place = 0; place < burning_.size(); ++place) {
    burn(burning_[place], luck_[place]);
  }
  std::erase_if(burning_, [&](int number) { return fires_[number].intensity == 0; });
  // Fires that start in this step join the list, and do not spread before the next.
  const std::size_t sources = physics_.spread.chance > 0 ? burning_.size() : 0;
  for (std::size_t place = 0; place < sources; ++place) {
    spread_from(fires_[burning_[place]], step);
  }
  if (step < physics_.spread.ignition_until) {
    ignite_at_random(step);
  }
}

/// A fire has the same luck under any policy. Fixed fires take theirs by number. The numbers of
/// new fires depend on what the team did, so there the cell decides.
void Fires::draw_luck(std::uint32_t step) {
  luck_.clear();
  if (physics_.spread.adds_fires()) {
    for (const int number : burning_) {
      const std::uint32_t cell = physics_.city.index(fires_[number].cell);
      luck_.push_back(Random(key_, purpose("burn by cell"), step, cell).uniform());
    }
    return;
  }
  Random random(key_, purpose("burn"), step);
  for (const Fire& fire : fires_) {
    if (const double luck = random.uniform(); fire.intensity > 0) {
      luck_.push_back(luck);
    }
  }
}

void Fires::burn(int number, double luck) {
  int& intensity = fires_[number].intensity;
  Site& site = sites_[number];
  site.fuel = std::max(site.fuel - intensity, 0);
  const Change change = physics_.law.change(intensity, site.effort);
  intensity += static_cast<int>(luck > 1 - change.grow) - static_cast<int>(luck < change.drop);
  if (intensity > 0 && physics_.spread.fuel > 0 && site.fuel == 0) {
    intensity = 0;
    site.fuel = State::kLost;
    ++lost_;
  }
}

double Fires::spread_chance(int intensity) const {
  return physics_.spread.chance * intensity / static_cast<double>(physics_.law.levels());
}

void Fires::spread_from(Fire source, std::uint32_t step) {
  // Every neighbour takes a draw, site or not, so that its luck does not depend on the others.
  Random random(key_, purpose("spread"), step, physics_.city.index(source.cell));
  const double chance = spread_chance(source.intensity);
  for (const Spread::Neighbour& neighbour : physics_.spread.neighbours) {
    if (random.chance(chance * neighbour.exposure)) {
      ignite(source.cell + neighbour.offset);
    }
  }
}

/// A Poisson number of sites: one for each exponential waiting time that fits into the rate.
void Fires::ignite_at_random(std::uint32_t step) {
  const City& city = physics_.city;
  Random random(key_, purpose("later fires"), step);
  double time = -portable::log(random.uniform());
  while (time < physics_.spread.ignition_rate && !city.sites().empty()) {
    ignite(city.cell(city.sites()[random.below(city.sites().size())]));
    time -= portable::log(random.uniform());
  }
}

void Fires::write_all(std::vector<float>& row) const {
  for (const Fire& fire : fires_) {
    fire.write(row);
  }
}

void Fires::write_visible(Cell from, const Vision& vision, std::vector<float>& row) const {
  // Tracing the view costs more than finding out that no fire is near.
  std::optional<Outlook> outlook;
  index_.around(from, std::max(vision.reach(), furthest_stand_), [&](int number) {
    const Fire& fire = fires_[number];
    if (!outlook) {
      outlook.emplace(physics_.city, vision, from);
    }
    if (outlook->shows(fire.cell, fire.intensity) || stand(number) == from) {
      fire.write(row);
    }
  });
}

void Fires::write_fuel(std::vector<float>& row) const {
  if (physics_.spread.fuel > 0) {
    for (const Site& site : sites_) {
      row.push_back(static_cast<float>(site.fuel));
    }
  }
}

void Fires::hash(Digest& digest) const {
  if (!physics_.spread.adds_fires()) {
    digest.add_all(fires_);
    return;
  }
  // Fires that are out change no more, and may be most of a large city.
  for (const int number : burning_) {
    digest.add_all(std::span(&fires_[number], 1));
  }
}

}  // namespace muster::fire
