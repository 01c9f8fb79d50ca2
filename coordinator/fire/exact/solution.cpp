#include "coordinator/fire/exact/solution.h"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "base/error.h"
#include "base/machine.h"
#include "coordinator/fire/exact/free_solution.h"
#include "coordinator/fire/exact/travel_solution.h"

namespace muster::fire {
namespace {

constexpr std::uint32_t kFormatVersion = 1;
constexpr double kMostStates = std::numeric_limits<std::uint32_t>::max();

std::string format_bytes(double bytes) {
  if (bytes > 1e300) {
    return "more than 1e300 bytes";
  }
  constexpr std::array kUnits{"MiB", "GiB", "TiB", "PiB"};
  double amount = bytes / (1 << 20);
  std::size_t unit = 0;
  for (; amount >= 1000 && unit + 1 < kUnits.size(); ++unit) {
    amount /= 1024;
  }
  return fmt::format("{:.3g} {}", amount, kUnits[unit]);
}

std::unique_ptr<Solution> blank_solution(const Problem& problem) {
  if (problem.travels()) {
    return std::make_unique<TravelSolution>(problem);
  }
  return std::make_unique<FreeSolution>(problem);
}

}  // namespace

std::string Solution::save() const {
  std::string bytes;
  put(bytes, kFormatVersion);
  put_all(bytes, problem_.fingerprint());
  put(bytes, error_bound_);
  write_tables(bytes);
  return bytes;
}

Footprint footprint(const Problem& problem, std::size_t threads) {
  threads = threads == 0 ? available_cores() : threads;
  return problem.travels() ? TravelSolution::footprint(problem, threads)
                           : FreeSolution::footprint(problem, threads);
}

void require_room(const Problem& problem, std::size_t threads, bool appraises) {
  const Footprint needs = footprint(problem, threads);
  const double bytes = needs.peak_bytes + (appraises ? needs.appraisal_bytes : 0);
  const auto memory = static_cast<double>(available_memory());
  if (bytes <= memory && needs.states <= kMostStates) {
    return;
  }
  throw InputError(fmt::format(
      "an exact solution for {} fires and {} fighters{} would need {} of memory{}; use "
      "policy=approx, which works at any size",
      problem.fires, problem.fighters, problem.travels() ? " with a travel cost" : "",
      format_bytes(bytes),
      bytes > memory ? ", and this machine has " + format_bytes(memory)
                     : fmt::format(" and more than the limit of {:.0f} states", kMostStates)));
}

std::unique_ptr<Solution> solve_exactly(const Problem& problem, const SolveOptions& options) {
  require_room(problem, options.threads, false);
  std::unique_ptr<Solution> solution = blank_solution(problem);
  solution->compute(options);
  return solution;
}

std::unique_ptr<Solution> load_solution(const Problem& problem, std::string_view bytes) {
  ByteReader reader(bytes);
  if (const auto version = reader.get<std::uint32_t>(); version > kFormatVersion) {
    throw InputError(fmt::format("its solution has format version {}; this Muster reads up to {}",
                                 version, kFormatVersion));
  }
  if (const std::string saved = reader.get_text(); saved != problem.fingerprint()) {
    throw InputError(fmt::format("it belongs to another model: \"{}\", where this is \"{}\"", saved,
                                 problem.fingerprint()));
  }
  std::unique_ptr<Solution> solution = blank_solution(problem);
  solution->error_bound_ = reader.get<double>();
  if (!solution->read_tables(reader)) {
    throw InputError("its solution is damaged");
  }
  return solution;
}

}  // namespace muster::fire
