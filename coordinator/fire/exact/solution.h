#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "coordinator/fire/exact/problem.h"
#include "model/bytes.h"

namespace muster::fire {

/// Another policy's exact worth.
struct Appraisal {
  std::function<double(const Situation&)> value;  ///< It refers to the solution and the allocator.
  double error_bound = 0;
  /// For each state: what it costs to take the policy's action once, and optimal ones afterwards.
  std::vector<double> losses;
};

/// The optimal policy of a problem, and its values: expected discounted damage. It never changes,
/// and threads share it.
class Solution {
 public:
  explicit Solution(Problem problem) : problem_(std::move(problem)) {}
  virtual ~Solution() = default;

  const Problem& problem() const { return problem_; }
  /// No value is further than this from the true optimum.
  double error_bound() const { return error_bound_; }
  std::size_t sweeps() const { return sweeps_; }

  virtual Allocation allocate(const Situation& situation) const = 0;
  virtual double value(const Situation& situation) const = 0;
  virtual Appraisal appraise(const Allocator& policy, const SolveOptions& options) const = 0;

  virtual std::size_t states() const = 0;
  /// This many states, from the first, differ in their intensities and cover them all.
  virtual std::size_t configurations() const = 0;
  virtual Situation state(std::size_t number) const = 0;

  /// Bytes for `load_solution`.
  std::string save() const;

 protected:
  virtual void compute(const SolveOptions& options) = 0;
  virtual void write_tables(std::string& bytes) const = 0;
  /// Whether they fit the problem.
  virtual bool read_tables(ByteReader& reader) = 0;

  Problem problem_;
  double error_bound_ = 0;
  std::size_t sweeps_ = 0;

  friend std::unique_ptr<Solution> solve_exactly(const Problem&, const SolveOptions&);
  friend std::unique_ptr<Solution> load_solution(const Problem&, std::string_view);
};

/// What a solve takes, in numbers that cannot overflow.
struct Footprint {
  double states = 0;
  double kept_bytes = 0;  ///< By the solution.
  double peak_bytes = 0;
  double appraisal_bytes = 0;  ///< On top of the peak.
};

Footprint footprint(const Problem& problem, std::size_t threads);
/// Throws InputError, with the memory needed, if the machine has less.
void require_room(const Problem& problem, std::size_t threads, bool appraises);

/// Throws as `require_room` does.
std::unique_ptr<Solution> solve_exactly(const Problem& problem, const SolveOptions& options = {});
/// Throws InputError unless the bytes are a saved solution of this very problem.
std::unique_ptr<Solution> load_solution(const Problem& problem, std::string_view bytes);

}  // namespace muster::fire
