#include "viewer/report_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "model/bytes.h"
#include "results/storage/csv.h"
#include "results/storage/curve_rows.h"
#include "results/storage/reader.h"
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
    add_texts(inner);
  }
  const Value* mean = value.find(value.find("mean") != nullptr ? "mean" : "ours");
  if (mean != nullptr && mean->is_number() && value.find("ci95") != nullptr) {
    const EstimateText text(*mean, member(value, "ci95"));
    value["texts"] = Value::List{text.mean, text.interval};
  }
  for (const std::string name : {"p", "p_paired", "p_unpaired"}) {
    if (value.find(name) != nullptr) {
      const std::string text = p_value_text(value[name]);
      value[name + "_text"] = text;
    }
  }
}

/// Leaves as numbers only what has an order. A seed is a name, and may be too long for a browser.
void spell_keys(Value& summary) {
  for (Value& cell : summary["cells"].list()) {
    for (auto& [key, value] : cell["keys"].table()) {
      if (key == "seed" || !(value.is_number() || value.is<bool>())) {
        value = plain_text(value);
      }
    }
  }
}

/// For each cell a count, and then tick, mean, low and high of each point.
std::string packed_curves(const std::string& folder, std::size_t cells) {
  Blob blob;
  for (const std::vector<float>& numbers : read_curves(folder, cells)) {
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

void add_experiment(Page& page, const std::string& folder, Value summary) {
  const Value* cells = summary.find("cells");
  page.blobs.push_back(packed_curves(folder, cells != nullptr ? cells->list().size() : 1));
  const std::string path = folder + "/scenario.toml";
  const std::string toml = std::filesystem::exists(path) ? read_file(path) : "";
  if (cells != nullptr) {
    spell_keys(summary);
  }
  add_texts(summary);
  summary["toml"] = toml;
  summary["faults"] = common_faults(parse_toml(toml, path));
  page.data["experiments"].list().push_back(std::move(summary));
}

}  // namespace

std::string report_page(const std::string& folder) {
  Value summary = read_summary(folder);
  Page page{.parts = {"common", "vega", "report"},
            .data = Value::Table{{"experiments", Value::List()}}};
  try {
    if (member(summary, "kind") != "reproduction") {
      add_experiment(page, folder, std::move(summary));
      return page.html();
    }
    for (const std::string& name : texts_of(member(summary, "experiments"))) {
      const std::string inner = std::filesystem::path(folder) / name;
      add_experiment(page, inner, read_summary(inner));
    }
  } catch (const std::bad_variant_access&) {
    throw InputError(fmt::format("a summary.json in {} is damaged", folder));
  }
  summary["results"] = Value();  // The experiments' own summaries hold it all.
  page.data["reproduction"] = std::move(summary);
  return page.html();
}

}  // namespace muster
