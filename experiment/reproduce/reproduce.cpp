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
#include "results/storage/finished.h"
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
      find_facts(registry);
    }
    const Plan& plan = sweep_.plan();
    claims_.judge(facts_.empty() ? blank_evidence(plan) : evidence_of_facts(plan, facts_), facts_);
  }

  const std::string& name() const { return name_; }

  Summary run(const std::optional<std::string>& folder, bool resume, const std::string& label) {
    if (resume) {
      sweep_.go_on_with(*folder);
    }
    if (!facts_.empty()) {
      return report_facts(folder, resume);
    }
    return sweep_.run(folder, resume, label, [&](Summary& summary, const StoredTrials& stored) {
      summary.reproduction = claims_.judge(evidence_of_trials(stored));
    });
  }

 private:
  void find_facts(const Registry& registry) {
    const auto& finders = registry.domain(sweep_.plan().head.domain).facts;
    if (finders.empty()) {
      throw InputError("reproduce.facts: this domain computes none");
    }
    std::vector<std::string> names;
    names.reserve(finders.size());
    for (const auto& [name, finder] : finders) {
      names.push_back(name);
    }
    const FactFinder& find = finders.at(names[match_name(claims_.facts(), names, "kind of facts")]);
    for (std::size_t cell = 0; cell < sweep_.sweep().size(); ++cell) {
      facts_.push_back(find(registry, sweep_.sweep().settings(cell)));
    }
  }

  Summary report_facts(const std::optional<std::string>& path, bool resume) const {
    const Plan& plan = sweep_.plan();
    Summary summary = plan.blank_summary();
    for (const PlannedCell& planned : plan.cells) {
      CellSummary& cell = summary.cells.emplace_back(CellSummary{planned.about});
      cell.keys = planned.keys;
      cell.facts = facts_[summary.cells.size() - 1];
    }
    summary.reproduction = claims_.judge(evidence_of_facts(plan, facts_), facts_);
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
    const std::optional<ReproductionSummary> there = read_reproduction(folder);
    if (!there || there->experiments != names) {
      throw InputError(folder + " holds other results, and they are never overwritten");
    }
    return;
  }
  std::vector<std::string> ours{"summary.json", "journal"};
  // An earlier command may have stopped between its findings and its summary.
  const std::string findings = folder + "/findings.md";
  if (!resume ||
      (fs::exists(findings) && !read_file(findings).starts_with("# Findings\n\nVerdicts"))) {
    ours.emplace_back("findings.md");
  }
  if (!resume) {
    ours.insert(ours.end(), names.begin(), names.end());
  }
  for (const std::string& name : ours) {
    if (fs::exists(fs::path(folder) / name)) {
      throw InputError(fmt::format("{}/{} exists, and is never overwritten{}", folder, name,
                                   resume ? "" : "; --resume finishes a reproduction"));
    }
  }
}

void count_values(const Findings& findings, Named<ValueCount>& counts) {
  for (const PublishedValue& value : findings.values) {
    auto group = std::ranges::find(counts, value.group, &Named<ValueCount>::value_type::first);
    if (group == counts.end()) {
      group = counts.insert(group, {value.group, {}});
    }
    ++group->second.published;
    group->second.within += value.within ? 1 : 0;
  }
}

ReproductionSummary summarize(const std::vector<std::string>& names, Named<Summary> results,
                              const ReproduceOptions& options) {
  ReproductionSummary summary{
      .muster = muster_version(),
      .quick = options.quick,
      .changes = options.overrides,
      .experiments = names,
      .verdicts = {{"holds", 0}, {"does not hold", 0}, {"undecided", 0}, {"calibrated", 0}},
      .results = std::move(results)};
  for (auto& [name, result] : summary.results) {
    if (!result.reproduction) {
      throw InputError(name + " holds a sweep without verdicts, and it is never overwritten");
    }
    for (auto& [verdict, count] : summary.verdicts) {
      count += std::ranges::count(result.reproduction->claims, verdict, &JudgedClaim::verdict);
    }
    count_values(*result.reproduction, summary.values);
    summary.degraded += result.degraded;
    result.differences.clear();
  }
  return summary;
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

ReproductionSummary reproduce(const Registry& registry, const Workers& workers,
                              const ReproduceOptions& options) {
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
  Named<Summary> results;
  for (Experiment& experiment : experiments) {
    const std::string label =
        fmt::format("{} ({}/{})", experiment.name(), results.size() + 1, experiments.size());
    const auto folder =
        options.folder ? std::optional(*options.folder + '/' + experiment.name()) : std::nullopt;
    results.emplace_back(experiment.name(), experiment.run(folder, options.resume, label));
    log(label, "done");
  }
  ReproductionSummary summary = summarize(names, std::move(results), options);
  if (options.folder && !(options.resume && fs::exists(*options.folder + "/summary.json"))) {
    write_file(*options.folder + "/findings.md", findings_markdown(summary));
    write_new_file(*options.folder + "/summary.json", to_json(to_value(summary), 2) + '\n');
  }
  return summary;
}

}  // namespace muster
