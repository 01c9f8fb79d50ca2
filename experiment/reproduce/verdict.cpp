#include "experiment/reproduce/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "results/text.h"

namespace muster {
namespace {

enum class Standing : std::uint8_t { kFails, kOpen, kHolds };

struct Weighed {
  Standing standing = Standing::kOpen;
  double strength = 0;  ///< Orders comparisons of one standing.
  const Comparison* comparison = nullptr;
};

Weighed weigh(const Comparison& comparison, std::size_t among) {
  const Quantity gap = comparison.larger - comparison.smaller;
  const auto supports = [&](double bound) { return comparison.or_equal ? bound >= 0 : bound > 0; };
  const double margin = gap.margin();
  const double best = gap.value() + gap.margin(1 - 0.05 / static_cast<double>(among));
  if (!std::isfinite(best)) {
    return {.comparison = &comparison};
  }
  Weighed weighed{.strength = gap.value() / (margin > 0 ? margin : 1), .comparison = &comparison};
  if (supports(gap.value() - margin)) {
    weighed.standing = Standing::kHolds;
  } else if (!supports(best)) {
    weighed.standing = Standing::kFails;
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
  if (!gap.exact()) {
    const double margin = gap.margin();
    const EstimateText interval(gap.value(),
                                Value::List{gap.value() - margin, gap.value() + margin});
    text += fmt::format(" (gap {})", interval.interval);
  }
  return text;
}

}  // namespace

Judgement judge(const std::vector<Comparison>& comparisons) {
  std::vector<Weighed> all;
  all.reserve(comparisons.size());
  for (const Comparison& comparison : comparisons) {
    all.push_back(weigh(comparison, comparisons.size()));
  }
  const Weighed weakest = std::ranges::min(
      all, {}, [](const Weighed& one) { return std::pair(one.standing, one.strength); });
  const char* const verdicts[] = {"does not hold", "undecided", "holds"};
  const std::string counts =
      all.size() == 1
          ? "needs "
          : fmt::format("{} of {} comparisons hold, {} fail; the weakest needs ",
                        std::ranges::count(all, Standing::kHolds, &Weighed::standing), all.size(),
                        std::ranges::count(all, Standing::kFails, &Weighed::standing));
  return {verdicts[static_cast<std::size_t>(weakest.standing)],
          counts + describe(*weakest.comparison)};
}

}  // namespace muster
