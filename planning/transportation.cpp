#include "planning/transportation.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace muster {

using stepping_stone::BasicCell;
using stepping_stone::EnteringCell;
using stepping_stone::Tableau;

namespace {

/// Unlike std::minmax, it compiles without a branch.
std::pair<std::int32_t, std::int32_t> row_and_column(const BasicCell& cell) {
  const std::int32_t row = std::min(cell.child, cell.parent);
  return {row, cell.child + cell.parent - row};
}

}  // namespace

const TransportPlan& Transportation::solve(std::span<const std::uint32_t> supply,
                                           std::span<const std::uint32_t> demand,
                                           std::span<const std::int32_t> costs) {
  plan_.cost = 0;
  plan_.shipments.clear();
  list_nodes(supply, demand);
  if (rows_ == 0) {
    return plan_;
  }
  copy_costs(costs, demand.size());
  start();
  if (cells_.size() < stepping_stone::SmallBasis::kMostNodes) {
    improve<stepping_stone::SmallBasis>();
  } else {
    improve<stepping_stone::LinkedBasis>();
  }
  read_plan();
  return plan_;
}

/// Leaves out what is empty, and balances the rest with a slack row or column.
void Transportation::list_nodes(std::span<const std::uint32_t> supply,
                                std::span<const std::uint32_t> demand) {
  names_.resize(supply.size() + demand.size() + 2);
  amounts_.resize(names_.size());
  std::int32_t nodes = 0;
  const std::int64_t surplus = std::accumulate(supply.begin(), supply.end(), std::int64_t{0}) -
                               std::accumulate(demand.begin(), demand.end(), std::int64_t{0});
  const auto add = [&](std::int32_t name, std::int64_t amount) {
    names_[nodes] = name;
    amounts_[nodes] = amount;
    nodes += amount > 0 ? 1 : 0;
  };
  const auto add_side = [&](std::span<const std::uint32_t> amounts, std::int64_t slack) {
    for (std::int32_t name = 0; name < std::ssize(amounts); ++name) {
      add(name, amounts[name]);
    }
    add(kNone, slack);
    return nodes;
  };
  rows_ = add_side(supply, -surplus);
  columns_ = add_side(demand, surplus) - rows_;
}

/// The potentials start at each row's and column's mean cost. Measured against those, a cheap cell
/// is one that its row and column would miss, which makes for a much better start.
void Transportation::copy_costs(std::span<const std::int32_t> costs, std::size_t sinks) {
  constexpr std::size_t kCellsPerBlock = 4096;
  const std::size_t width = Tableau::width_for(columns_);
  const int column_bits = static_cast<int>(std::bit_width(width - 1));
  block_ = std::max<std::size_t>(kCellsPerBlock >> column_bits, 1);
  const int tag_bits = column_bits + std::countr_zero(block_);
  costs_.resize(rows_ * width);
  potentials_.assign(rows_ + width, 0);
  std::int64_t* const column_sums = &potentials_[rows_];
  tableau_ = {costs_.data(), width, potentials_.data(), column_sums, column_bits, tag_bits};

  const std::span sinks_used(&names_[rows_], columns_ - (names_[nodes() - 1] == kNone ? 1 : 0));
  for (std::int32_t row = 0; row < rows_; ++row) {
    std::int64_t* const tagged = &costs_[row * width];
    const std::size_t real = names_[row] == kNone ? 0 : sinks_used.size();
    const std::size_t first = names_[row] * sinks;
    std::int64_t sum = 0;
    for (std::size_t column = 0; column < real; ++column) {
      const std::int64_t cost = costs[first + sinks_used[column]];
      tagged[column] = (cost << tag_bits) + static_cast<std::int64_t>(column);
      column_sums[column] -= cost;
      sum += cost;
    }
    std::iota(tagged + real, tagged + width, real);
    potentials_[row] = sum;
  }
  const double per_row = 1.0 / rows_;
  const double per_column = 1.0 / columns_;
  for (std::int32_t node = 0; node < nodes(); ++node) {
    const double mean =
        static_cast<double>(potentials_[node]) * (node < rows_ ? per_column : per_row);
    potentials_[node] = static_cast<std::int64_t>(mean) << tag_bits;
  }
  std::fill(column_sums + columns_, column_sums + width, Tableau::kRuledOut);
}

/// Fills the cheapest open cell, which uses up its row or its column, until one row is left to
/// serve the remaining columns.
void Transportation::start() {
  // The rule against cycling: each row gets a sliver more, and the last column takes them all. No
  // basic cell is then ever empty, so every pivot lowers the cost, even one that moves only
  // slivers.
  for (std::int32_t node = 0; node < nodes(); ++node) {
    amounts_[node] = (amounts_[node] << sliver_bits()) + (node < rows_ ? 1 : 0);
  }
  amounts_[nodes() - 1] += rows_;

  row_list_.resize(rows_);
  std::iota(row_list_.begin(), row_list_.end(), 0);
  cells_.resize(nodes() - 1);
  BasicCell* basic = cells_.data();
  for (std::span open(row_list_); open.size() > 1; ++basic) {
    const auto [place, column, unused] = cheapest_cell(open.first(std::min(block_, open.size())));
    const std::int32_t row = open[place];
    // Which of the two is used up is a toss-up, so nothing here branches on it.
    const int ends_row = amounts_[row] < amounts_[column] ? 1 : 0;
    const std::int32_t ended = column + ends_row * (row - column);
    *basic = {ended, row + column - ended, amounts_[ended]};
    potentials_[ended] = Tableau::kRuledOut;
    std::swap(open[place], open[place + ends_row * (open.size() - 1 - place)]);
    open = open.first(open.size() - ends_row);
    amounts_[basic->parent] -= basic->flow;
  }
  for (std::int32_t column = rows_; column < nodes(); ++column) {
    if (potentials_[column] != Tableau::kRuledOut) {
      *basic++ = {column, row_list_[0], amounts_[column]};
    }
  }
  potentials_[cells_.back().parent] = 0;
  for (std::size_t slot = cells_.size(); slot-- > 0;) {
    const BasicCell& cell = cells_[slot];
    const std::int64_t sign = 2 * static_cast<int>(cell.child < rows_) - 1;
    potentials_[cell.child] = potentials_[cell.parent] + sign * cost(cell);
  }
}

/// Pivots on the cheapest cell of each block of rows in turn, until no block has one below 0.
template <class Basis>
void Transportation::improve() {
  Basis basis(cells_, rows_);
  const std::span<const std::int32_t> rows = row_list_;
  for (std::size_t next = 0, priced = 0; priced < rows.size();) {
    const std::size_t count = std::min(block_, rows.size() - next);
    EnteringCell cell = cheapest_cell(rows.subspan(next, count));
    cell.row = rows[next + cell.row];
    next = next + count == rows.size() ? 0 : next + count;
    priced += count;
    if (cell.reduced_cost < 0) {
      basis.pivot(cell, potentials_);
      priced = 0;
    }
  }
}

void Transportation::read_plan() {
  // Whether a cell ships anything is a toss-up too, so each is written, and then kept or not.
  plan_.shipments.resize(cells_.size());
  std::size_t kept = 0;
  for (const BasicCell& cell : cells_) {
    const auto [row, column] = row_and_column(cell);
    const std::int64_t amount = (cell.flow + rows_) >> sliver_bits();  // Rounds the slivers away.
    plan_.cost += amount * (cost(cell) >> tableau_.tag_bits);          // The slack costs nothing.
    plan_.shipments[kept] = {static_cast<std::uint32_t>(names_[row]),
                             static_cast<std::uint32_t>(names_[column]),
                             static_cast<std::uint32_t>(amount)};
    const bool is_real = names_[row] != kNone && names_[column] != kNone;
    kept += is_real ? std::min<std::int64_t>(amount, 1) : 0;
  }
  plan_.shipments.resize(kept);
}

[[gnu::always_inline]] inline EnteringCell Transportation::cheapest_cell(
    std::span<const std::int32_t> rows) const {
  const std::int64_t tagged = stepping_stone::lowest_tagged(tableau_, rows);
  const auto tag = static_cast<std::int32_t>(tagged & ((1 << tableau_.tag_bits) - 1));
  return {tag >> tableau_.column_bits, rows_ + (tag & ((1 << tableau_.column_bits) - 1)),
          tagged - tag};
}

inline std::int64_t Transportation::cost(const BasicCell& cell) const {
  const auto [row, column] = row_and_column(cell);
  return costs_[row * tableau_.width + (column - rows_)] - (column - rows_);
}

}  // namespace muster
