#include "experiment/reproduce/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "results/text/text.h"

namespace muster {
namespace {

enum class Support : std::uint8_t { kFails, kOpen, kHolds };

struct Weighed {
  Support support = Support::kOpen;
  double strength = 0;  ///< Orders comparisons of one support.
  const Comparison* comparison = nullptr;
};

Weighed weigh(const Comparison& comparison, std::size_t among) {
  const Quantity gap = comparison.larger - comparison.smaller;
  const auto supports = [&](double bound) { return comparison.or_equal ? bound >= 0 : bound > 0; };
  const double margin = gap.margin();
  const double best = gap.value() + gap.margin(1 - 0.05 / static_cast<double>(among));
  if (!std::isfinite(best) || gap.cut_off()) {
    return {.comparison = &comparison};
  }
  Weighed weighed{.strength = gap.value() / (margin > 0 ? margin : 1), .comparison = &comparison};
  if (supports(gap.value() - margin)) {
    weighed.support = Support::kHolds;
  } else if (!supports(best)) {
    weighed.support = Support::kFails;
  }
  return weighed;
}

std::string describe(const Comparison& comparison) {
  const Quantity gap = comparison.larger - comparison.smaller;
  std::string text = fmt::format("{:.4g} {} {:.4g}", comparison.smaller.value(),
                                 comparison.or_equal ? "<=" : "<", comparison.larger.value());
  if (!comparison.where.empty()) {
    text += " at " + comparison.where;
  }
  if (gap.cut_off()) {
    text += " (trials were cut off at the step limit, so there is no verdict)";
  } else if (!gap.exact()) {
    const double margin = gap.margin();
    const EstimateText interval({gap.value(), {gap.value() - margin, gap.value() + margin}});
    text += fmt::format(" (gap {})", interval.interval);
  }
  return text;
}

/// A case is all the comparisons about the same cells.
std::string count_cases(const std::vector<Weighed>& all) {
  std::map<std::string, Support> cases;
  for (const Weighed& one : all) {
    Support& worst = cases.try_emplace(one.comparison->where, one.support).first->second;
    worst = std::min(worst, one.support);
  }
  const auto count = [&](Support support) {
    return std::ranges::count(cases, support, &decltype(cases)::value_type::second);
  };
  return cases.size() == 1
             ? ""
             : fmt::format("met in {} of {} cases, missed in {}; the weakest ",
                           count(Support::kHolds), cases.size(), count(Support::kFails));
}

}  // namespace

Judgement judge(const std::vector<Comparison>& comparisons) {
  std::vector<Weighed> all;
  all.reserve(comparisons.size());
  for (const Comparison& comparison : comparisons) {
    all.push_back(weigh(comparison, comparisons.size()));
  }
  const Weighed weakest = std::ranges::min(
      all, {}, [](const Weighed& one) { return std::pair(one.support, one.strength); });
  const char* const verdicts[] = {"does not hold", "undecided", "holds"};
  return {verdicts[static_cast<std::size_t>(weakest.support)],
          count_cases(all) + "needs " + describe(*weakest.comparison)};
}

}  // namespace muster
