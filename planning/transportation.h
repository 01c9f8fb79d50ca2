#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "planning/stepping_stone/basis.h"
#include "planning/stepping_stone/tableau.h"

namespace muster {

struct Shipment {
  std::uint32_t source = 0;
  std::uint32_t sink = 0;
  std::uint32_t amount = 0;
};

struct TransportPlan {
  std::int64_t cost = 0;
  std::vector<Shipment> shipments;  ///< Each moves something.
};

/// The stepping-stone method for the transportation problem. Costs are whole numbers, so the
/// answer is exact and the same everywhere: scale real costs and round them. Keep the object
/// between calls, which reuse its memory.
class Transportation {
 public:
  /// The cheapest way to ship the smaller of the total supply and the total demand. `costs` holds
  /// a row for each source, with the cost of one unit to each sink; they may be negative. For an
  /// assignment, give ones as supply and demand. The plan is valid until the next call.
  const TransportPlan& solve(std::span<const std::uint32_t> supply,
                             std::span<const std::uint32_t> demand,
                             std::span<const std::int32_t> costs);

 private:
  static constexpr std::int32_t kNone = -1;

  void list_nodes(std::span<const std::uint32_t> supply, std::span<const std::uint32_t> demand);
  void copy_costs(std::span<const std::int32_t> costs, std::size_t sinks);
  void start();
  template <class Basis>
  void improve();
  void read_plan();
  /// It names the row by its place in `rows`.
  stepping_stone::EnteringCell cheapest_cell(std::span<const std::int32_t> rows) const;
  /// Shifted, without its tag.
  std::int64_t cost(const stepping_stone::BasicCell& cell) const;
  std::int32_t nodes() const { return rows_ + columns_; }
  /// A unit is 2 to this power of slivers, which is more than twice all that the rows add.
  int sliver_bits() const { return static_cast<int>(std::bit_width(2U * rows_)); }

  std::int32_t rows_ = 0;
  std::int32_t columns_ = 0;
  std::size_t block_ = 1;            ///< Rows that are priced at a time.
  std::vector<std::int32_t> names_;  ///< Each node's source or sink; kNone for the slack.
  std::vector<std::int64_t> amounts_;
  std::vector<std::int32_t> row_list_;
  std::vector<std::int64_t> costs_;
  std::vector<std::int64_t> potentials_;
  std::vector<stepping_stone::BasicCell> cells_;
  stepping_stone::Tableau tableau_;
  TransportPlan plan_;
};

}  // namespace muster
