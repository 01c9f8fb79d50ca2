#include "experiment/reproduce/reproduce.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "base/log.h"
#include "base/names.h"
#include "base/version.h"
#include "experiment/checked_sweep.h"
#include "experiment/reproduce/claims.h"
#include "model/scenario/scenario_file.h"
#include "results/storage/csv.h"
#include "results/storage/reader.h"
#include "results/text/findings.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPapers = "papers/";

/// In the order of their numbers, with our own additions last.
std::vector<std::string> builtin_experiments() {
  std::vector<std::string> names;
  for (const std::string& scenario : builtin_scenarios()) {
    if (scenario.starts_with(kPapers)) {
      names.push_back(scenario.substr(kPapers.size()));
    }
  }
  std::ranges::sort(names, [](const std::string& a, const std::string& b) {
    const bool extra = b.starts_with("extra");
    return a.starts_with("extra") == extra ? strverscmp(a.c_str(), b.c_str()) < 0 : extra;
  });
  return names;
}

std::vector<std::string> scenarios_named(std::string_view name) {
  const std::vector<std::string> builtins = builtin_experiments();
  const std::string_view bare = name.substr(name.starts_with(kPapers) ? kPapers.size() : 0);
  std::vector<std::string> found;
  for (const std::string& builtin : builtins) {
    if (same_name((builtin + '-').substr(0, bare.size() + 1), std::string(bare) + '-')) {
      found.push_back(std::string(kPapers) + builtin);
    }
  }
  if (found.empty() && !name.ends_with(".toml") && !fs::is_regular_file(name)) {
    throw InputError(
        fmt::format("there is no experiment \"{}\"{}", name, did_you_mean(bare, builtins)));
  }
  return found.empty() ? std::vector{std::string(name)} : found;
}

Sweep sweep_of(const Registry& registry, const Settings& written, const ReproduceOptions& options) {
  std::vector<std::string> words = options.overrides;
  if (options.quick) {
    const Scenario first(registry, Sweep(registry, written, words).settings(0));
    words.push_back(fmt::format("trials={}", std::max<std::size_t>((first.trials + 9) / 10, 2)));
  }
  return {registry, written, words};
}

Claims claims_of(Settings written, const std::string& scenario) {
  const Settings table = written.take("reproduce");
  if (table.entries().empty()) {
    throw InputError(scenario + " has no [reproduce] table");
  }
  return Claims(table);
}

class Experiment {
 public:
  Experiment(const Registry& registry, const Workers& workers, const std::string& scenario,
             const Settings& written, const ReproduceOptions& options)
      : name_(experiment_name(scenario)),
        claims_(claims_of(written, scenario)),
        sweep_(registry, workers, sweep_of(registry, written, options)) {
    sweep_.plan().claims = claims_.hash();
    if (!claims_.facts().empty()) {
      find_facts(registry, options.fact_finders);
    }
    const Plan& plan = sweep_.plan();
    claims_.judge(facts_.empty() ? blank_evidence(plan) : evidence_of_facts(plan, facts_), facts_);
  }

  const std::string& name() const { return name_; }

  Value run(const std::optional<std::string>& folder, bool resume, const std::string& label) const {
    if (!facts_.empty()) {
      return report_facts(folder, resume);
    }
    return sweep_.run(folder, resume, label, [&](Value& summary, const Ledger& ledger) {
      summary["reproduction"] = claims_.judge(evidence_of_trials(ledger));
    });
  }

 private:
  void find_facts(const Registry& registry, const FactFinders& finders) {
    std::vector<std::string> names;
    for (const auto& [name, finder] : finders) {
      names.push_back(name);
    }
    const FactFinder& find = finders.at(names[match_name(claims_.facts(), names, "kind of facts")]);
    for (std::size_t cell = 0; cell < sweep_.sweep().size(); ++cell) {
      facts_.push_back(find(registry, sweep_.sweep().settings(cell)));
    }
  }

  Value report_facts(const std::optional<std::string>& path, bool resume) const {
    const Plan& plan = sweep_.plan();
    Value::List cells;
    for (const PlannedCell& cell : plan.cells) {
      cells.emplace_back(Value::Table{{"keys", cell.keys}, {"facts", facts_[cells.size()]}});
    }
    Value summary = plan.head;
    summary["identity"] = plan.identity();
    summary["axes"] = Value::list_of(plan.axes);
    summary["cells"] = std::move(cells);
    summary["reproduction"] = claims_.judge(evidence_of_facts(plan, facts_), facts_);
    if (path && !Folder(*path, plan, sweep_.sweep().snapshot(), resume).finished()) {
      finish_folder(*path, summary);
    }
    return summary;
  }

  std::string name_;
  Claims claims_;
  CheckedSweep sweep_;
  Value::List facts_;
};

void check_folder(const std::string& folder, const std::vector<std::string>& names, bool resume) {
  if (fs::exists(folder + "/summary.json") && resume) {
    const Value summary = read_summary(folder);
    const Value* there = summary.find("experiments");
    if (there == nullptr || *there != Value::list_of(names)) {
      throw InputError(folder + " holds other results, and they are never overwritten");
    }
    return;
  }
  std::vector<std::string> ours{"summary.json", "journal"};
  if (!resume) {
    ours.emplace_back("findings.md");
    ours.insert(ours.end(), names.begin(), names.end());
  }
  for (const std::string& name : ours) {
    if (fs::exists(fs::path(folder) / name)) {
      throw InputError(fmt::format("{}/{} exists, and is never overwritten{}", folder, name,
                                   resume ? "" : "; --resume finishes a reproduction"));
    }
  }
}

Value summarize(const std::vector<std::string>& names, Value::Table results,
                const ReproduceOptions& options) {
  Value verdicts =
      Value::Table{{"holds", 0}, {"does not hold", 0}, {"undecided", 0}, {"calibrated", 0}};
  std::int64_t degraded = 0;
  for (auto& [name, result] : results) {
    for (const Value& claim : result["reproduction"]["claims"].list()) {
      Value& count = verdicts[member(claim, "verdict").text()];
      count = count.integer() + 1;
    }
    degraded += result.find("degraded") == nullptr ? 0 : result["degraded"].integer();
    std::erase_if(result.table(), [](const auto& part) { return part.first == "differences"; });
  }
  return Value::Table{{"format_version", kResultsFormat},
                      {"muster", muster_version()},
                      {"kind", "reproduction"},
                      {"quick", options.quick},
                      {"changes", Value::list_of(options.overrides)},
                      {"experiments", Value::list_of(names)},
                      {"verdicts", verdicts},
                      {"degraded", degraded},
                      {"results", std::move(results)}};
}

}  // namespace

std::string experiment_name(const std::string& scenario) {
  const fs::path path = scenario;
  return path.extension() == ".toml" ? path.stem() : path.filename();
}

std::vector<std::string> choose_experiments(const std::vector<std::string>& names) {
  std::vector<std::string> chosen;
  for (const std::string& name : names.empty() ? builtin_experiments() : names) {
    for (const std::string& scenario : scenarios_named(name)) {
      const auto twin = std::ranges::find(chosen, experiment_name(scenario), experiment_name);
      if (twin == chosen.end()) {
        chosen.push_back(scenario);
      } else if (*twin != scenario) {
        throw InputError(fmt::format("{} and {} have the same name", *twin, scenario));
      }
    }
  }
  return chosen;
}

Value reproduce(const Registry& registry, const Workers& workers, const ReproduceOptions& options) {
  std::vector<Experiment> experiments;
  std::vector<std::string> names;
  for (const std::string& scenario : choose_experiments(options.names)) {
    blame_cell(scenario, [&] {
      experiments.emplace_back(registry, workers, scenario, read_scenario(scenario), options);
    });
    names.push_back(experiments.back().name());
  }
  if (options.folder) {
    check_folder(*options.folder, names, options.resume);
  }
  Value::Table results;
  for (const Experiment& experiment : experiments) {
    const std::string label =
        fmt::format("{} ({}/{})", experiment.name(), results.size() + 1, experiments.size());
    const auto folder =
        options.folder ? std::optional(*options.folder + '/' + experiment.name()) : std::nullopt;
    results.emplace_back(experiment.name(), experiment.run(folder, options.resume, label));
    log(label, "done");
  }
  Value summary = summarize(names, std::move(results), options);
  if (options.folder) {
    write_file(*options.folder + "/findings.md", findings_markdown(summary));
    write_file(*options.folder + "/summary.json", to_json(summary, 2) + '\n');
  }
  return summary;
}

}  // namespace muster
