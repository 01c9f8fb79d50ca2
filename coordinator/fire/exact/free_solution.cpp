#include "coordinator/fire/exact/free_solution.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "coordinator/fire/exact/free_evaluation.h"
#include "coordinator/fire/exact/free_search.h"
#include "coordinator/fire/exact/kernels.h"
#include "planning/fire/approximation.h"

namespace muster::fire {
namespace {

/// Options whose progress fills one half of a sweep. The number of sweeps is not known ahead: a
/// usual solve fills most of the bar, and further sweeps ever less of the rest.
SolveOptions for_half_sweep(const SolveOptions& options, std::size_t halves_done) {
  SolveOptions half = options;
  half.progress = [&options, halves_done](double share) {
    constexpr double kUsualSweeps = 4;
    const double sweeps = (static_cast<double>(halves_done) + share) / 2;
    options.report(sweeps / (std::max(sweeps, kUsualSweeps) + 0.5));
  };
  return half;
}

}  // namespace

Footprint FreeSolution::footprint(const Problem& problem, std::size_t threads) {
  const std::size_t levels = problem.law.levels();
  const auto fires = static_cast<double>(problem.fires);
  const double states = Multisets::how_many(levels + 1, problem.fires);
  const double tables = states * (sizeof(double) + fires * sizeof(std::uint32_t));
  const double kept = tables + Multisets::bytes_needed(levels + 1, problem.fires);
  const auto width = static_cast<double>(kernels::padded(FreeModel::useful_team(problem) + 1));
  const double search = Multisets::how_many(levels + 2, problem.fires) * (width + 3) *
                        sizeof(double) * std::min(static_cast<double>(threads), fires + 1);
  const double layer = Multisets::how_many(levels, problem.fires);
  const double equations = layer * (64 + 12 * std::min(layer, std::pow(3.0, fires)));
  return {states, kept, kept + tables + std::max(search, equations), tables};
}

void FreeSolution::compute(const SolveOptions& options) {
  constexpr std::size_t kMostSweeps = 200;
  crews_ = crews_of(approximation(model_.law, model_.team, 0), model_.team);
  values_.assign(states(), 0);
  for (bool settled = false; !settled && sweeps_ < kMostSweeps; ++sweeps_) {
    evaluate(problem_, model_, crews_, for_half_sweep(options, 2 * sweeps_), values_);
    const double rounding = problem_.rounding(std::ranges::max(values_));
    const double slack = std::max(allowance(problem_, options), rounding);
    const std::vector<std::uint32_t> before = crews_;
    const std::vector<double> backed_up =
        improve(model_, values_, slack, for_half_sweep(options, 2 * sweeps_ + 1), crews_);
    double residual = 0;
    for (std::size_t state = 0; state < states(); ++state) {
      residual = std::max(residual, std::abs(backed_up[state] - values_[state]));
    }
    error_bound_ = (residual + slack + rounding) / (1 - model_.law.discount());
    settled = error_bound_ <= options.tolerance || crews_ == before;
  }
}

Allocation FreeSolution::allocate(const Situation& situation) const {
  std::vector<std::uint32_t> next = tally(situation);
  const std::uint32_t* crews = &crews_[model_.sets.number_of(next) * model_.fires];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  Allocation allocation(model_.fires);
  for (std::size_t fire = 0; fire < model_.fires; ++fire) {
    allocation[fire] = crews[next[situation.intensities[fire]]++];
  }
  // The largest crew is full already, so the rest of the team changes nothing by joining it.
  if (std::uint32_t& largest = *std::ranges::max_element(allocation); largest > 0) {
    largest += problem_.fighters - model_.team;
  }
  return allocation;
}

Appraisal FreeSolution::appraise(const Allocator& policy, const SolveOptions& options) const {
  const std::vector<std::uint32_t> crews = crews_of(policy, problem_.fighters);
  std::vector<double> values = values_;
  const double residual = evaluate(problem_, model_, crews, options, values);
  const double discount = model_.law.discount();
  Appraisal appraisal{.error_bound = (residual + problem_.rounding(std::ranges::max(values))) /
                                     (1 - discount)};
  Outcomes outcomes(model_);
  for (std::size_t state = 0; state < states(); ++state) {
    outcomes.start(model_.intensities_of(state));
    const std::size_t row = state * model_.fires;
    const double chosen = outcomes.expect(std::span(crews).subspan(row), values_);
    appraisal.losses.push_back(discount *
                               (chosen - outcomes.expect(std::span(crews_).subspan(row), values_)));
  }
  appraisal.value = [this, values = std::move(values)](const Situation& situation) {
    return values[number_of(situation)];
  };
  return appraisal;
}

Situation FreeSolution::state(std::size_t number) const {
  Situation situation{model_.intensities_of(number), std::vector<Post>(model_.fires)};
  situation.posts[0].fighters = problem_.fighters;
  return situation;
}

void FreeSolution::write_tables(std::string& bytes) const {
  put_all(bytes, values_);
  put_all(bytes, crews_);
}

bool FreeSolution::read_tables(ByteReader& reader) {
  values_ = reader.get_all<double>();
  crews_ = reader.get_all<std::uint32_t>();
  return values_.size() == states() && crews_.size() == states() * model_.fires;
}

std::vector<std::uint32_t> FreeSolution::tally(const Situation& situation) const {
  std::vector<std::uint32_t> tally(model_.law.levels() + 1);
  for (const std::uint8_t intensity : situation.intensities) {
    ++tally[intensity];
  }
  return tally;
}

std::uint32_t FreeSolution::number_of(const Situation& situation) const {
  return model_.sets.number_of(tally(situation));
}

std::vector<std::uint32_t> FreeSolution::crews_of(const Allocator& policy, std::size_t team) const {
  std::vector<std::uint32_t> crews;
  crews.reserve(states() * model_.fires);
  for (std::size_t number = 0; number < states(); ++number) {
    Situation situation = state(number);
    situation.posts[0].fighters = team;
    std::ranges::copy(policy(situation), std::back_inserter(crews));
  }
  return crews;
}

}  // namespace muster::fire
