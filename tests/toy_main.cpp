// `muster` with the toy domain added, as an outside program would add its own. Given `--registry`,
// it prints what the conformance suite has to test.
#include <algorithm>
#include <cstdio>

#include "launch/muster.h"
#include "tests/support/scenarios.h"

namespace muster::test {
namespace {

Value describe(const DomainSpec& domain) {
  Value::List policies;
  for (const PolicySpec& policy : registry().policies) {
    // A coordinator that a team brings is tested with that team.
    const bool brought =
        std::ranges::count(registry().policies, policy.name, &PolicySpec::coordinator) > 0;
    if (policy.domain == domain.name && !(policy.on_radio && brought)) {
      policies.emplace_back(Value::Table{
          {"word", (policy.on_radio ? "coordinator.policy=" : "policy=") + policy.name},
          {"coordinator", policy.central || policy.on_radio || !policy.coordinator.empty()}});
    }
  }
  return Value::Table{{"small", Value::list_of(domain.small_scenario)},
                      {"external", static_cast<bool>(domain.program)},
                      {"policies", policies}};
}

}  // namespace
}  // namespace muster::test

int main(int argc, char** argv) {
  using namespace muster;
  if (argc != 2 || std::string_view(argv[1]) != "--registry") {
    return muster::main(argc, argv, test::registry());
  }
  Value domains = Value::Table();
  for (const DomainSpec& domain : test::registry().domains) {
    domains[domain.name] = test::describe(domain);
  }
  std::puts(to_json(domains).c_str());
}
