#pragma once

#include <cstdint>
#include <vector>

#include "base/digest.h"
#include "model/fire/cell_index.h"
#include "model/fire/layout.h"
#include "model/fire/physics.h"
#include "model/fire/views.h"
#include "model/random.h"

namespace muster::fire {

/// Every fire of one trial, burning or out, numbered in the order in which they started.
/// The physics must outlive it.
class Fires {
 public:
  Fires(const Physics& physics, const Layout& layout, RandomKey key);

  std::size_t size() const { return fires_.size(); }
  const Fire& operator[](int number) const { return fires_[number]; }
  Cell stand(int number) const { return sites_[number].stand; }
  /// The number of the fire in this cell, or `kNoFire`.
  int at(Cell cell) const { return index_.at(cell); }
  std::size_t burning() const { return burning_.size(); }
  std::size_t ignited() const { return ignited_; }
  std::size_t lost() const { return lost_; }
  /// What they do in one step.
  double damage() const;

  /// Sends home the last step's crews.
  void dismiss_crews();
  void add_fighter(int number, double strength);
  /// How much lower the next step's expected damage is for this part of the fire's crew.
  double damage_spared(int number, double strength) const;
  /// Each fire drops, grows or burns out under its crew. Then new ones start.
  void change(std::uint32_t step);

  void write_all(std::vector<float>& row) const;
  void write_visible(Cell from, const Vision& vision, std::vector<float>& row) const;
  /// Writes nothing if fuel has no limit.
  void write_fuel(std::vector<float>& row) const;
  void hash(Digest& digest) const;

 private:
  /// What fighters cannot see of a fire.
  struct Site {
    Cell stand;
    double effort = 0;  ///< Its crew, less their fatigue.
    int fuel = 0;
  };

  void add_site(const Fire& fire);
  bool can_ignite(Cell cell) const;
  void ignite(Cell cell);
  void draw_luck(std::uint32_t step);
  void burn(int number, double luck);
  double spread_chance(int intensity) const;
  void spread_from(Fire source, std::uint32_t step);
  void ignite_at_random(std::uint32_t step);

  const Physics& physics_;
  RandomKey key_;
  std::vector<Fire> fires_;
  std::vector<Site> sites_;
  CellIndex index_;
  std::vector<int> burning_;  ///< Ascending.
  std::vector<double> luck_;  ///< This step's draw for each of `burning_`.
  std::vector<int> fought_;   ///< Those with a crew.
  int furthest_stand_ = 0;
  std::size_t ignited_ = 0;
  std::size_t lost_ = 0;
};

}  // namespace muster::fire
