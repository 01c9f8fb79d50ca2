#include "results/text/remarks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "results/storage/csv.h"
#include "results/storage/plan.h"
#include "results/text/text.h"

namespace muster {
namespace {

/// A remark lists no more cells, or groups of cells, than this.
constexpr std::size_t kMostListed = 8;

/// Names the keys that the cells share once, as in "policy=claims with agents=7, 10".
std::string cell_names(const Summary& summary, const std::vector<std::size_t>& cells) {
  const Value::Table& first = summary.cells[cells.front()].keys;
  Value::Table common = first;
  for (const std::size_t cell : cells) {
    std::erase_if(common, [&](const auto& key) {
      return std::ranges::count(summary.cells[cell].keys, key) == 0;
    });
  }
  std::vector<std::string> names;
  for (const std::size_t cell : std::span(cells).first(std::min(cells.size(), kMostListed))) {
    Value::Table own = summary.cells[cell].keys;
    std::erase_if(own, [&](const auto& key) { return std::ranges::count(common, key) > 0; });
    const bool continues_list = own.size() == 1 && !names.empty();
    names.push_back(continues_list ? plain_text(own.front().second) : describe_keys(own));
  }
  if (cells.size() > kMostListed) {
    names.push_back(fmt::format("and {} more", grouped(cells.size() - kMostListed)));
  }
  const bool one_key = common.size() + 1 == first.size();
  return fmt::format("{}{}{}", describe_keys(common),
                     common.empty() || cells.size() == 1 ? "" : " with ",
                     fmt::join(names, one_key ? ", " : "; "));
}

void remark_on_faults(const Summary& summary, std::vector<std::string>& remarks) {
  const CellSummary& first = summary.cells.front();
  const bool common = std::ranges::all_of(summary.cells, [&](const CellSummary& cell) {
    return cell.planned_faults == first.planned_faults;
  });
  if (common && !first.planned_faults.empty()) {
    remarks.push_back(fmt::format("Planned faults: {}.", fmt::join(first.planned_faults, "; ")));
  }
  if (summary.kind == "run" && first.without_coordinator > 0) {
    const double percent = 100 * *first.without_coordinator;
    remarks.push_back(
        first.fallback
            ? fmt::format("In {:.3g}% of the ticks there were no orders, and the agents fell back "
                          "on {}.",
                          percent, *first.fallback)
            : fmt::format("In {:.3g}% of the ticks the coordinator was absent.", percent));
  }
}

void remark_on_skew(const Summary& summary, std::vector<std::string>& remarks) {
  std::vector<std::size_t> skewed;
  double needed = 0;
  for (std::size_t place = 0; place < summary.cells.size(); ++place) {
    const CellSummary& cell = summary.cells[place];
    if (is_too_skewed(cell.skewness, cell.trials)) {
      skewed.push_back(place);
      needed = std::max(needed, trials_for_skewness(cell.skewness));
    }
  }
  if (!skewed.empty()) {
    remarks.push_back(fmt::format(
        "The {} has a heavy tail{}, so its interval may be too narrow; it needs at least {} "
        "trials.",
        summary.metric, summary.kind == "run" ? "" : " (" + cell_names(summary, skewed) + ")",
        grouped(100 * static_cast<std::uint64_t>(std::ceil(needed / 100)))));
  }
}

void remark_on_oversized_messages(const Summary& summary, std::vector<std::string>& remarks) {
  std::vector<std::size_t> mute;
  for (std::size_t place = 0; place < summary.cells.size(); ++place) {
    const MessageCounts& messages = summary.cells[place].messages;
    const std::uint64_t* oversized = find_named(messages.dropped, "size");
    if (messages.delivered == 0 && oversized != nullptr && *oversized > 0) {
      mute.push_back(place);
    }
  }
  if (!mute.empty()) {
    remarks.push_back(fmt::format(
        "No message was delivered{}: the policy sends more than radio.max_bytes allows.",
        summary.cells.size() == 1 ? "" : " (" + cell_names(summary, mute) + ")"));
  }
}

}  // namespace

std::string caveats_text(const Totals& totals, const Heading& heading) {
  std::string text;
  if (totals.unfinished > 0) {
    // Costs only add up, but the rewards that were still to come may have either sign.
    text +=
        fmt::format("{} reached the step limit unfinished, so the mean {} {}.\n",
                    counted(totals.unfinished, "trial"), heading.metric,
                    heading.higher_is_better ? "covers only the steps played" : "is a lower bound");
  }
  if (totals.degraded > 0) {
    text += fmt::format("Degraded: {} went on without an answer that was due.\n",
                        counted(totals.degraded, "trial"));
  }
  return text;
}

std::vector<std::string> remarks_on(const Summary& summary) {
  std::vector<std::string> remarks;
  if (summary.benchmark && !summary.benchmark->changes.empty()) {
    remarks.push_back(fmt::format("These are not the tasks of version {}: {} changed them.",
                                  summary.benchmark->version,
                                  fmt::join(summary.benchmark->changes, " ")));
  }
  remark_on_faults(summary, remarks);
  remark_on_oversized_messages(summary, remarks);
  const std::size_t groups = summary.identical.size();
  for (const auto& group : std::span(summary.identical).first(std::min(groups, kMostListed))) {
    remarks.push_back(fmt::format("Identical in every trial: {}.", cell_names(summary, group)));
  }
  if (groups > kMostListed) {
    remarks.push_back(fmt::format("The summary's JSON lists {} of identical cells.",
                                  counted(groups - kMostListed, "more group")));
  }
  remark_on_skew(summary, remarks);
  return remarks;
}

}  // namespace muster
