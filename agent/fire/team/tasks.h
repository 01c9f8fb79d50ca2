#pragma once

#include <array>
#include <span>
#include <vector>

#include "agent/fire/team/knowledge.h"
#include "planning/fire/group_plan.h"

namespace muster::fire {

/// The fires and squares that are worth a thought for a group, and what each would save. All the
/// walking teams choose from this list, by these values.
class Tasks {
 public:
  static constexpr std::size_t kLargestGroup = 32;

  /// Another's claim on a task, from now on.
  struct Rival {
    int task = 0;
    int delay = 0;  ///< -1 if it is there already.
    std::uint32_t slot = 0;
  };

  Tasks(const TeamModel& model, Navigator& navigator, GainTable& gains)
      : model_(model),
        navigator_(navigator),
        gains_(gains),
        planner_(gains),
        approaches_(model.habits.expects_strangers ? model.physics.city.area() : 0) {}

  /// Lists the group's own targets and the best ones around its first member, as if the group
  /// withdrew its claims now. Its members are all fighters or all scouts, and their cells are
  /// known.
  void list(const Knowledge& known, std::span<const Claim* const> group);
  /// For the fighter alone.
  void list(const Knowledge& known);

  int size() const { return static_cast<int>(targets_.size()); }
  Target target(int task) const { return task == kNoTask ? Target() : targets_[task]; }
  int find(Target target) const { return by_hash_[slot_of(target)]; }
  Cell goal(int task) const { return goals_[task]; }
  int steps(Cell from, int task);

  /// The cells on the ways to the tasks that one step can reach.
  std::vector<Cell> first_steps(Cell from);

  /// What a fighter saves who starts in `delay` steps, beside all who have claimed the task, or
  /// beside `others`. It is -1 if the crew is full by then.
  float gain(int task, int delay) { return gain(task, delay, prospects_[task].others); }
  float gain(int task, int delay, Arrivals others);
  /// Adds one to the `others`. Only the earliest count, as many as make a full crew.
  void count_in(Arrivals& others, int delay) const {
    others.add_among_earliest(Arrivals::period_of(std::max(delay, 0)), gains_.full_crew());
  }
  std::span<const Rival> rivals() const { return rivals_; }
  /// Those who were seen to fight there, though no claim of theirs is known.
  int strangers(int task) const;

  /// A target for each of the group that was listed, such that they save the most. All but the one
  /// who plans carry on as they are for `lag` steps.
  std::span<const Target> assign(const Knowledge& known, std::span<const Claim* const> group,
                                 int lag);

 private:
  /// The claims on a task, sorted by how they bear on its last sighting.
  struct Tally {
    int news_tick = 0;
    int intensity = FireHistory::kUnseen;
    int head_count = 0;
    int started = 0;    ///< Of those who said that they were there, later than the sighting.
    int withdrawn = 0;  ///< Of the group's members among those and the head count.
    int arrived = 0;    ///< Of those who were due since the sighting,
    int first_due = 0;  ///< and when the first was.
  };
  struct Candidate {
    float merit = 0;
    Target target;
    float fires = 0;
  };

  int steps_for(int cells) const {
    return static_cast<int>((cells + speed_ - 1) * speed_reciprocal_ >> 24);
  }
  std::uint8_t slot_of(Target target) const;
  void add_fires(const Knowledge& known, Cell centre, std::size_t count, int radius);
  void add_squares(const Knowledge& known, Cell centre, std::size_t count, int rings);
  void keep_best(std::size_t count, Candidate candidate);
  void add_fire(const Knowledge& known, const Sighting& fire);
  void add_square(const Knowledge& known, Cell square, float fires);
  void add(Target target, Cell goal, float weight, const Tally& tally);
  void count(const Knowledge& known, const Claim& claim, std::span<const Claim* const> group);
  void price(const Knowledge& known);
  int approaches(Cell goal);
  int way(Cell from, Cell goal, const DistanceField*& field);
  Cell whereabouts(const Knowledge& known, const Claim& claim, int tick);

  const TeamModel& model_;
  Navigator& navigator_;
  GainTable& gains_;
  GroupPlanner planner_;
  std::vector<std::uint8_t> approaches_;  ///< By cell; 0 until it is needed.

  int tidied_at_ = 0;

  const Sight* sight_ = nullptr;
  int speed_ = 1;
  std::int64_t speed_reciprocal_ = 0;
  std::vector<Target> targets_;
  std::vector<Cell> goals_;
  std::vector<Prospect> prospects_;
  std::vector<Tally> tallies_;
  std::vector<Rival> rivals_;
  /// A hash table of the tasks, of which there are at most three for each of the largest group.
  std::array<std::int8_t, 256> by_hash_{};

  std::vector<SearchMap::Lead> leads_;
  std::vector<Candidate> candidates_;
  std::vector<Cell> places_;
  std::vector<int> delays_;
  std::vector<int> chosen_;
  std::vector<Target> assigned_;
};

}  // namespace muster::fire
