#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/digest.h"
#include "model/percepts.h"
#include "model/radio.h"
#include "model/random.h"
#include "model/scenario/key.h"
#include "model/scenario/settings.h"
#include "model/spaces.h"

namespace muster {

struct Command;
struct Registry;

/// Who hears whom, for rewards that the radio limits.
class Hearing {
 public:
  virtual ~Hearing() = default;
  /// Whether everyone hears everyone in this tick, wherever they stand.
  virtual bool perfect() const = 0;
  /// For each agent, the others that it hears from where they stand now, ascending.
  virtual const Rows<std::uint32_t>& audible() = 0;
};

/// What the whole team does in one tick of one trial.
struct Moves {
  std::uint32_t tick = 0;
  std::span<const float> actions;        ///< An action for each agent; zeros for an absent one.
  std::span<const std::uint8_t> absent;  ///< An absent agent stays where it is and does nothing.
};

struct Outcome {
  bool finished = true;        ///< False if the step limit ended the trial.
  std::vector<double> values;  ///< One for each of the domain's `columns`.
  std::vector<float> curve;    ///< Point k covers the `curve_stride` ticks from k * curve_stride.
};

/// One trial. It draws all its randomness from its key, and knows no socket, clock or policy.
class World : public Space {
 public:
  /// Who is known to be down as a tick begins, before anyone observes. Called when that changes.
  virtual void set_down(std::span<const std::uint8_t> /*down*/) {}
  /// Appends one observation row and one reward to each agent's percepts.
  virtual void observe(std::span<Percepts> team) = 0;
  /// Appends the whole state, for the coordinator and for recordings.
  virtual void describe(std::vector<float>& state) const = 0;
  /// Why the agent may not take this action now, or null if it may. The numbers are finite.
  virtual const char* objection(std::size_t agent, std::span<const float> action) const = 0;
  virtual void step(const Moves& moves, Hearing& hearing) = 0;
  /// Adds the state to the trial's digest. Called at the start and after each step.
  virtual void hash(Digest& digest) const = 0;
  /// Every trial takes at least one step, whatever this says at the start.
  virtual bool done() const = 0;
  virtual Outcome outcome() const = 0;
};

/// What all the trials of a scenario share. The worlds may refer to what `make_world` captures.
struct Rules {
  std::size_t action_size = 0;
  std::size_t max_ticks = 0;
  std::size_t curve_stride = 1;  ///< Ticks per point. A curve is 0 after its trial has ended.
  std::size_t lane_bytes = 0;    ///< Roughly the memory of one world and one tick's observations.
  std::string setting;           ///< Names the physics; results in different ones do not compare.
  /// Threads call it at once.
  std::function<std::unique_ptr<World>(RandomKey trial_key)> make_world;
  /// What else makes this another problem, as texts by name, such as the travel model.
  Value::Table conditions;
  /// Columns that only these settings have. They follow the domain's.
  std::vector<std::string> more_columns;
  bool has_positions = true;   ///< Whether `position` means something.
  bool has_obstacles = false;  ///< Whether `in_sight` can be false.
  /// Whether `make_world` runs code that came with the scenario, which a replay must never do.
  bool external = false;
  /// Whether agents come and go. Messages to one that is not in the world count as `dead`.
  bool agents_leave = false;
  std::vector<std::string> agent_names;  ///< By slot, in place of `<noun>_<slot>`. Optional.
  std::vector<std::string> warnings;     ///< What the user should know, such as roads out of reach.
};

/// Under `Rules::agents_leave`.
inline bool is_in_world(std::span<const float> observation) {
  return !observation.empty() && observation.front() == 1;
}

/// What a drawer needs besides states and observations.
struct Scenery {
  Value fixed;  ///< The script's `data.scenery`, such as a map.
  /// Numbers from which the script draws what an agent at this place can see. Optional.
  std::function<std::vector<float>(std::size_t agent, Point place)> view;
};

/// How the replay page draws a domain.
struct Drawer {
  std::string script;  ///< JavaScript that sets `makeDrawer`; empty for a plain replay.
  std::function<Scenery(const Settings&)> scenery;  ///< Optional.
};

/// Computes exact facts about a scenario, as a table, for a worked example that needs no trials.
using FactFinder = std::function<Value(const Registry&, const Settings& written)>;

/// All that Muster knows of a domain. docs/domains.md explains each member.
struct DomainSpec {
  std::string name;
  std::string help;
  std::string agent_noun;  ///< Agents are called `<noun>_<slot>`.
  std::string default_policy;
  std::size_t default_agents = 1;
  std::vector<Key> keys;
  std::vector<std::string> columns;  ///< Results of a trial. The first is the metric.
  bool higher_is_better = true;
  std::string curve_label;
  /// Derives defaults (`radio.model` too, if `all` does not suit) and rejects contradictions.
  std::function<void(Settings&)> prepare;
  /// Throws InputError for what only shows now, such as a broken map.
  std::function<Rules(const Settings&)> build;
  Drawer drawer;
  /// For the Python environments. Workers call it too, with the shared keys only.
  std::function<Spaces(const Settings&)> spaces;
  /// What agents run without orders. It declares the key `<name>.fallback`, with this default.
  std::string fallback;
  /// Where a coordinator on the radio stands: `coordinator.position` once checked, or a default.
  std::function<Point(const Settings&)> coordinator_position;
  /// Raise it when a change to the rules changes a result, so that stored ones are told apart.
  std::int64_t rules_version = 1;
  /// Adds to a scenario of an earlier format the keys that keep its meaning. Optional.
  std::function<void(Settings&, std::int64_t format)> migrate;
  /// Reads what the domain's keys refer to, before any default is chosen. Optional.
  std::function<void(Settings&)> attach;
  /// The program that stands in for `muster` in the world's process; empty for `muster` itself.
  std::function<std::vector<std::string>()> program;
  /// `key=value` words for a scenario that runs in a moment, for the conformance suite.
  std::vector<std::string> small_scenario;
  /// Its own subcommands (launch/command.h).
  std::vector<Command (*)()> commands;
  /// For `muster reproduce`, by the name that `reproduce.facts` gives.
  std::map<std::string, FactFinder> facts;
};

}  // namespace muster
