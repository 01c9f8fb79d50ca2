#pragma once

#include <cstdint>
#include <span>
#include <vector>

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
/// between calls, and they allocate nothing.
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

  /// A row or a column of the tableau. The basic cells form a tree over them.
  struct Node {
    std::int64_t flow = 0;  ///< In the cell shared with the parent.
    std::int32_t parent = kNone;
    std::int32_t depth = 0;
    std::int32_t first_child = kNone;
    std::int32_t next_sibling = kNone;
  };
  struct Cell {
    std::int32_t row = 0;
    std::int32_t column = 0;  ///< As a node: columns are numbered after the rows.
    double reduced_cost = 0;
  };

  void lay_out(std::span<const std::uint32_t> supply, std::span<const std::uint32_t> demand,
               std::span<const std::int32_t> costs);
  void start_from_row_minima();
  Cell entering_cell();
  void pivot(const Cell& entering);
  void attach(std::int32_t node, std::int32_t parent);
  void detach(std::int32_t node);
  void reprice(std::int32_t top);
  void read_plan();
  double cost(std::int32_t node, std::int32_t other) const;

  std::int32_t rows_ = 0;
  std::int32_t columns_ = 0;
  std::int32_t next_row_ = 0;
  std::int64_t scale_ = 1;
  std::vector<std::int32_t> names_;  ///< Each node's source or sink; kNone for the slack.
  std::vector<double> costs_;
  std::vector<double> duals_;
  std::vector<Node> nodes_;
  TransportPlan plan_;
};

}  // namespace muster
