#pragma once

#include <vector>

#include "model/domain.h"
#include "world/fire/fires.h"
#include "world/fire/score.h"
#include "world/fire/sightlines.h"

namespace muster::fire {

/// In the global setting, lists of up to this many fires go to every fighter, for the replay.
constexpr std::size_t kMostFiresUnread = 256;

/// What all the trials of a scenario share.
struct Config {
  explicit Config(const Settings& settings);

  Physics physics;
  Sightlines sightlines;
  Layout layout;
  Scoring scoring;
  std::size_t fighters;  ///< Scouts included.
  std::size_t max_steps;
  /// Whether a fighter with an order is told of no fires, where there are many. Only a user's own
  /// program would read them.
  bool spares_ordered;
  bool fires_first;  ///< Whether the fires take a step before anybody sees or acts.
};

/// One trial. The config must outlive it.
class FireWorld : public World {
 public:
  FireWorld(const Config& config, RandomKey key);

  Point position(std::size_t agent) const override;
  bool in_sight(std::size_t from, std::size_t to) const override;
  std::size_t walls(Point from, Point to) const override;
  std::int64_t group(std::size_t agent) const override { return fighters_[agent].fire; }

  void observe(std::span<Percepts> team) override;
  void describe(std::vector<float>& state) const override;
  const char* objection(std::size_t agent, std::span<const float> action) const override;
  void step(const Moves& moves, Hearing& hearing) override;
  void hash(Digest& digest) const override;
  bool done() const override;
  Outcome outcome() const override;

 private:
  void place_fighters(RandomKey key);
  /// Returns the cells that the agent teleported.
  int carry_out(std::size_t agent, Cell target);
  void pay_differences();
  /// Counts the step's damage and changes the fires. Returns that damage.
  double burn(double cells_teleported);
  std::uint32_t steps() const { return score_.curve.size(); }
  bool over() const;

  const Config& config_;
  const Physics& physics_;
  Fires fires_;
  std::vector<Fighter> fighters_;
  std::vector<int> jumps_;  ///< The cells that each agent teleported in the last step.
  std::vector<float> rewards_;
  Score score_;
  double unpaid_damage_ = 0;  ///< From before the first tick; it joins the first reward.
  std::uint64_t walking_steps_ = 0;
};

}  // namespace muster::fire
