#include "experiment/reproduce/evidence.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/names.h"
#include "experiment/labels.h"

namespace muster {
namespace {

using Reading = std::function<double(const TrialResult&)>;

/// The mean of the points whose first tick lies in the span.
Reading curve_reading(const Measure& measure, std::size_t stride) {
  const auto point_at = [&](double tick) {
    return static_cast<std::size_t>(
        std::ceil(std::clamp(tick, 0.0, 1e12) / static_cast<double>(stride)));
  };
  const std::size_t begin = point_at(measure.begin);
  const std::size_t end = point_at(measure.end);
  if (begin >= end) {
    throw InputError(fmt::format("the curve has no point from tick {} to before {}", measure.begin,
                                 measure.end));
  }
  return [begin, end](const TrialResult& result) {
    double sum = 0;
    for (std::size_t point = begin; point < std::min(end, result.curve.size()); ++point) {
      sum += result.curve[point];
    }
    return sum / static_cast<double>(end - begin);
  };
}

Reading reading_of(const Plan& plan, std::size_t cell, const Measure& measure) {
  if (same_name(measure.name, "curve")) {
    return curve_reading(measure, plan.cells[cell].curve_stride);
  }
  return [column = plan.column(cell, measure.name)](const TrialResult& result) {
    return column.read(result).value_or(kUnknown);
  };
}

}  // namespace

std::vector<std::size_t> Evidence::cells(const Value::Table& conditions) const {
  std::vector<std::size_t> found;
  for (std::size_t cell = 0; cell < plan.cells.size(); ++cell) {
    if (meets(plan.cells[cell].keys, conditions)) {
      found.push_back(cell);
    }
  }
  for (const auto& [key, labels] : conditions) {
    for (const Value& label : labels.list()) {
      const Value::Table alone{{key, Value::List(1, label)}};
      if (std::ranges::none_of(found, [&](auto c) { return meets(plan.cells[c].keys, alone); })) {
        throw InputError("no cell has " + describe_keys(conditions));
      }
    }
  }
  return found;
}

Evidence evidence_of_trials(const StoredTrials& stored) {
  return {stored.plan(), [&stored](std::size_t cell, const Measure& measure) {
            const Reading read = reading_of(stored.plan(), cell, measure);
            StoredTrials::Reader trials(stored, cell);
            std::vector<double> numbers(stored.plan().cells[cell].trials);
            bool cut_off = false;
            for (double& number : numbers) {
              const TrialResult trial = trials.next();
              number = read(trial);
              cut_off = cut_off || !trial.finished;
            }
            return Quantity::mean_of(numbers, cut_off);
          }};
}

Evidence blank_evidence(const Plan& plan) {
  return {plan, [&plan](std::size_t cell, const Measure& measure) {
            reading_of(plan, cell, measure);
            return Quantity::mean_of(std::vector<double>(plan.cells[cell].trials));
          }};
}

Evidence evidence_of_facts(const Plan& plan, const Value::List& facts) {
  return {plan, [&facts](std::size_t cell, const Measure& measure) {
            const Value& fact = fact_named(facts[cell], measure.name);
            if (!fact.is_number()) {
              throw InputError(measure.name + " is not a number");
            }
            return Quantity(fact.number());
          }};
}

const Value& fact_named(const Value& facts, const std::string& name) {
  std::vector<std::string> names;
  for (const auto& [known, value] : facts.table()) {
    names.push_back(known);
  }
  return facts.table()[match_name(name, names, "fact")].second;
}

}  // namespace muster
