#include "viewer/report_page.h"

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "model/bytes.h"
#include "results/storage/csv.h"
#include "results/storage/curve_rows.h"
#include "results/storage/finished.h"
#include "results/text/remarks.h"
#include "results/text/text.h"
#include "viewer/blob.h"
#include "viewer/page.h"

namespace muster {
namespace {

/// Gives every estimate and p value its text, so that the page shows the terminal's digits.
void add_texts(Value& value) {
  if (value.is<Value::List>()) {
    std::ranges::for_each(value.list(), add_texts);
  }
  if (!value.is<Value::Table>()) {
    return;
  }
  for (auto& [name, inner] : value.table()) {
    if (name != "keys" && name != "facts") {
      add_texts(inner);
    }
  }
  const Value* mean = value.find(value.find("mean") != nullptr ? "mean" : "ours");
  if (mean != nullptr && mean->is_number() && value.find("ci95") != nullptr) {
    const EstimateText text({mean->number(), from_value<Estimate>(value).ci95});
    value["texts"] = Value::List{text.mean, text.interval};
  }
  for (const std::string name : {"p", "p_paired", "p_unpaired"}) {
    if (const Value* p = value.find(name); p != nullptr && p->is_number()) {
      const std::string text = p_value_text(p->number());
      value[name + "_text"] = text;
    }
  }
}

/// Leaves as numbers only what has an order. A seed is a name, and may be too long for a browser.
void spell_keys(Summary& summary) {
  for (CellSummary& cell : summary.cells) {
    for (auto& [key, value] : cell.keys) {
      if (key == "seed" || !(value.is_number() || value.is<bool>())) {
        value = plain_text(value);
      }
    }
  }
}

/// For each cell a count, and then tick, mean, low and high of each point.
std::string packed_curves(const std::string& folder, const Summary& summary) {
  const std::size_t cells = summary.cells.size();
  Blob blob;
  for (const std::vector<float>& numbers :
       summary.trials > 0 ? read_curves(folder, cells) : std::vector<std::vector<float>>(cells)) {
    std::string bytes;
    put_all(bytes, numbers);
    blob.add(bytes);
  }
  return blob.finish();
}

/// The planned faults, unless they differ between cells.
Value common_faults(const std::vector<TomlEntry>& entries) {
  const auto faults = std::ranges::find(entries, "faults", &TomlEntry::key);
  const bool swept = std::ranges::any_of(entries, [](const TomlEntry& entry) {
    return entry.key.starts_with("sweep.") &&
           (entry.key + to_toml(entry.value)).find("faults") != std::string::npos;
  });
  return faults == entries.end() || swept ? Value::List() : faults->value;
}

/// The first clause of the help of each swept key that the domain declares.
Value::Table axis_descriptions(const Registry& registry, const Summary& summary) {
  Value::Table descriptions;
  if (std::ranges::count(registry.domains, summary.domain, &DomainSpec::name) == 0) {
    return descriptions;
  }
  for (const Key& key : registry.keys(summary.domain)) {
    if (std::ranges::count(summary.axes, key.name) > 0) {
      const std::size_t end = std::min({key.help.find_first_of(";:"), key.help.find(", "),
                                        key.help.find(". "), key.help.find(" (")});
      descriptions.emplace_back(key.name, key.help.substr(0, end));
    }
  }
  return descriptions;
}

void add_experiment(const Registry& registry, const std::string& folder, Page& page) {
  Summary summary = read_summary(folder);
  check_finished(folder, summary);
  page.blobs.push_back(packed_curves(folder, summary));
  spell_keys(summary);
  Value experiment = members_to_value(summary);
  add_texts(experiment);
  const std::string path = folder + "/scenario.toml";
  const std::string toml = read_file(path);
  experiment["toml"] = toml;
  experiment["faults"] = common_faults(parse_toml(toml, path));
  experiment["remarks"] = Value::list_of(remarks_on(summary));
  experiment["descriptions"] = axis_descriptions(registry, summary);
  page.data["experiments"].list().push_back(std::move(experiment));
}

}  // namespace

std::string report_page(const Registry& registry, const std::string& folder) {
  Page page{.parts = {"common", "vega", "report"},
            .data = Value::Table{{"experiments", Value::List()}}};
  std::optional<ReproductionSummary> reproduction = read_reproduction(folder);
  if (!reproduction) {
    add_experiment(registry, folder, page);
    return page.html();
  }
  for (const std::string& name : reproduction->experiments) {
    add_experiment(registry, std::filesystem::path(folder) / name, page);
  }
  reproduction->results.clear();  // The experiments' own summaries hold it all.
  page.data["reproduction"] = to_value(*reproduction);
  return page.html();
}

}  // namespace muster
