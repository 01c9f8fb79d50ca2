#pragma once

#include <vector>

#include "model/domain.h"
#include "model/fire/cell_index.h"
#include "model/fire/layout.h"
#include "model/fire/physics.h"
#include "model/fire/views.h"

namespace muster::fire {

/// What all the trials of a scenario share.
struct Stage {
  explicit Stage(const Settings& settings);

  Physics physics;
  Layout layout;
  std::size_t fighters;
  std::size_t max_steps;
};

/// One trial. The stage must outlive it.
class FireWorld : public World {
 public:
  FireWorld(const Stage& stage, RandomKey key);

  Point position(std::size_t agent) const override;
  bool in_sight(std::size_t from, std::size_t to) const override;
  std::int64_t group(std::size_t agent) const override { return fighters_[agent].fire; }

  void observe(std::span<Percepts> team) override;
  void describe(std::vector<float>& state) const override;
  const char* objection(std::size_t agent, std::span<const float> action) const override;
  void step(const Moves& moves, Hearing& hearing) override;
  void hash(Digest& digest) const override;
  bool done() const override;
  Outcome outcome() const override;

 private:
  void place_fighters();
  void write_visible_fires(Cell from, std::vector<float>& row) const;
  /// Returns the cells that the fighter teleported.
  int carry_out(Fighter& fighter, Cell target);
  void change_fires(std::uint32_t tick);
  bool burning() const;

  const Stage& stage_;
  const Physics& physics_;
  RandomKey key_;
  std::vector<Fire> fires_;
  CellIndex index_;
  std::vector<Cell> stands_;
  int reach_;                    ///< No fire shows from further away along either axis.
  std::vector<double> efforts_;  ///< Each fire's crew, less their fatigue.
  std::vector<Fighter> fighters_;

  std::vector<float> curve_;  ///< Each step's damage.
  double damage_ = 0;
  double discounted_damage_ = 0;
  double discount_ = 1;
  double travel_cost_ = 0;
  std::uint64_t walking_steps_ = 0;
};

}  // namespace muster::fire
