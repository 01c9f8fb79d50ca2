#include "launch/commands/examples.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>

namespace muster {

std::vector<std::string> examples_for(const std::string& command) {
  static const std::map<std::string, std::vector<std::string>> examples{
      {"",
       {"muster list", "muster run fire-outage --out outage --record 1", "muster replay outage",
        "muster sweep fire policy=claims radio.loss=0,0.5,0.9 trials=200 --out loss",
        "muster report loss", "muster help sweep"}},
      {"run",
       {"muster run fire policy=claims radio.loss=0.3 trials=200", "muster run fire-city --watch",
        "muster run rover policy=mine.py:Mine --out mine --record 2",
        "muster run fire-outage trials=100000 --mode in-process --out long --resume"}},
      {"world", {"muster world fire --bind 'tcp://*:5555' --keys keys --out results"}},
      {"agent", {"muster agent --connect tcp://hub:5555 --keys keys --count 8"}},
      {"coordinator", {"muster coordinator --connect tcp://hub:5555 --keys keys"}},
      {"keys", {"muster keys keys"}},
      {"list", {"muster list"}},
      {"show", {"muster show fire policy=claims", "muster show rover > my.toml"}},
      {"sweep",
       {"muster sweep fire policy=constrained,claims agents=7,15 trials=200 --out teams",
        "muster sweep fire policy=claims radio.range=2,4,8 radio.loss=0,0.5 --dry-run",
        "muster sweep study.toml --out study --slurm --shards 50"}},
      {"merge", {"muster merge study", "muster merge from-a from-b --out study"}},
      {"tune",
       {"muster tune fire policy=decoupled trials=500 fire.c1 fire.c2",
        "muster tune rover policy=mine.py:Mine params.gain=1.0 params.gain --minimize log.error"}},
      {"reproduce",
       {"muster reproduce --list", "muster reproduce fire-table-6.11 --quick",
        "muster reproduce --out papers"}},
      {"report", {"muster report teams", "muster report teams --out teams.html"}},
      {"replay",
       {"muster replay outage", "muster replay teams --cell policy=claims,agents=7",
        "muster replay outage --verify"}},
      {"completion", {"source <(muster completion bash)", "muster completion fish | source"}}};
  const auto found = examples.find(command);
  return found == examples.end() ? std::vector<std::string>() : found->second;
}

std::string examples_text(const std::vector<std::string>& examples) {
  return examples.empty() ? "" : fmt::format("Examples:\n  {}", fmt::join(examples, "\n  "));
}

}  // namespace muster
