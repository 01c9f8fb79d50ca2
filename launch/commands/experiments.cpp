#include "launch/commands/experiments.h"

#include "launch/commands/reproduce.h"
#include "launch/commands/sweep.h"
#include "launch/commands/tune.h"

namespace muster {

std::vector<Command> experiment_commands(const Registry& registry) {
  FactFinders facts;
  for (const DomainSpec& domain : registry.domains) {
    facts.insert(domain.facts.begin(), domain.facts.end());
  }
  return {sweep_command(), merge_command(), tune_command(), reproduce_command(facts)};
}

}  // namespace muster
