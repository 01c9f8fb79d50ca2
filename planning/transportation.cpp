#include "planning/transportation.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace muster {

const TransportPlan& Transportation::solve(std::span<const std::uint32_t> supply,
                                           std::span<const std::uint32_t> demand,
                                           std::span<const std::int32_t> costs) {
  plan_.cost = 0;
  plan_.shipments.clear();
  lay_out(supply, demand, costs);
  if (rows_ > 0) {
    start_from_row_minima();
    for (Cell cell = entering_cell(); cell.reduced_cost < 0; cell = entering_cell()) {
      pivot(cell);
    }
    read_plan();
  }
  return plan_;
}

void Transportation::lay_out(std::span<const std::uint32_t> supply,
                             std::span<const std::uint32_t> demand,
                             std::span<const std::int32_t> costs) {
  names_.clear();
  nodes_.clear();
  const std::int64_t surplus = std::accumulate(supply.begin(), supply.end(), std::int64_t{0}) -
                               std::accumulate(demand.begin(), demand.end(), std::int64_t{0});
  const auto add_side = [&](std::span<const std::uint32_t> amounts, std::int64_t slack) {
    for (std::size_t name = 0; name <= amounts.size(); ++name) {
      const std::int64_t amount = name < amounts.size() ? amounts[name] : slack;
      if (amount > 0) {
        names_.push_back(name < amounts.size() ? static_cast<std::int32_t>(name) : kNone);
        nodes_.push_back({.flow = amount});
      }
    }
    return static_cast<std::int32_t>(nodes_.size());
  };
  rows_ = add_side(supply, -surplus);
  columns_ = add_side(demand, surplus) - rows_;
  duals_.assign(nodes_.size(), 0);
  costs_.resize(static_cast<std::size_t>(rows_) * columns_);
  double* cell = costs_.data();
  for (std::int32_t row = 0; row < rows_; ++row) {
    for (std::int32_t column = rows_; column < rows_ + columns_; ++column) {
      const bool slack = names_[row] == kNone || names_[column] == kNone;
      *cell++ = slack ? 0 : costs[names_[row] * demand.size() + names_[column]];
    }
  }
}

void Transportation::start_from_row_minima() {
  scale_ = 2 * rows_ + 1;
  for (std::int32_t node = 0; node < rows_ + columns_; ++node) {
    nodes_[node].flow = nodes_[node].flow * scale_ + (node < rows_ ? 1 : 0);
  }
  nodes_.back().flow += rows_;
  for (std::int32_t row = 0; row < rows_; ++row) {
    while (nodes_[row].parent == kNone) {
      std::int32_t best = kNone;
      for (std::int32_t column = rows_; column < rows_ + columns_; ++column) {
        if (nodes_[column].parent == kNone &&
            (best == kNone || cost(row, column) < cost(row, best))) {
          best = column;
        }
      }
      const bool row_is_spent = nodes_[row].flow <= nodes_[best].flow;
      const std::int32_t spent = row_is_spent ? row : best;
      const std::int32_t other = row_is_spent ? best : row;
      nodes_[other].flow -= nodes_[spent].flow;
      attach(spent, other);
    }
  }
  const std::int32_t root = nodes_[rows_ - 1].parent;
  for (std::int32_t top = nodes_[root].first_child; top != kNone; top = nodes_[top].next_sibling) {
    reprice(top);
  }
  next_row_ = 0;
}

Transportation::Cell Transportation::entering_cell() {
  Cell best;
  for (std::int32_t tried = 0; tried < rows_ && best.reduced_cost == 0; ++tried) {
    const std::int32_t row = next_row_;
    next_row_ = row + 1 == rows_ ? 0 : row + 1;
    for (std::int32_t column = rows_; column < rows_ + columns_; ++column) {
      const double reduced_cost = cost(row, column) - duals_[row] - duals_[column];
      if (reduced_cost < best.reduced_cost) {
        best = {row, column, reduced_cost};
      }
    }
  }
  return best;
}

void Transportation::pivot(const Cell& entering) {
  std::int64_t moved = std::numeric_limits<std::int64_t>::max();
  std::int32_t leaving = kNone;
  const auto walk_cycle = [&](const auto& visit) {
    for (std::int32_t a = entering.row, b = entering.column; a != b;) {
      const bool row_side = nodes_[a].depth >= nodes_[b].depth;
      std::int32_t& node = row_side ? a : b;
      visit(node, (node < rows_) == row_side);
      node = nodes_[node].parent;
    }
  };
  walk_cycle([&](std::int32_t node, bool gives) {
    if (gives && nodes_[node].flow < moved) {
      moved = nodes_[node].flow;
      leaving = node;
    }
  });
  walk_cycle([&](std::int32_t node, bool gives) { nodes_[node].flow += gives ? -moved : moved; });

  const std::int32_t top = leaving < rows_ ? entering.row : entering.column;
  std::int32_t parent = leaving < rows_ ? entering.column : entering.row;
  for (std::int32_t node = top; parent != leaving;) {
    const std::int32_t old_parent = nodes_[node].parent;
    detach(node);
    attach(node, parent);
    std::swap(nodes_[node].flow, moved);
    parent = node;
    node = old_parent;
  }
  reprice(top);
}

void Transportation::attach(std::int32_t node, std::int32_t parent) {
  nodes_[node].parent = parent;
  nodes_[node].next_sibling = nodes_[parent].first_child;
  nodes_[parent].first_child = node;
}

void Transportation::detach(std::int32_t node) {
  std::int32_t* link = &nodes_[nodes_[node].parent].first_child;
  while (*link != node) {
    link = &nodes_[*link].next_sibling;
  }
  *link = nodes_[node].next_sibling;
}

void Transportation::reprice(std::int32_t top) {
  for (std::int32_t node = top;;) {
    const std::int32_t parent = nodes_[node].parent;
    nodes_[node].depth = nodes_[parent].depth + 1;
    duals_[node] = cost(node, parent) - duals_[parent];
    if (nodes_[node].first_child != kNone) {
      node = nodes_[node].first_child;
      continue;
    }
    while (node != top && nodes_[node].next_sibling == kNone) {
      node = nodes_[node].parent;
    }
    if (node == top) {
      return;
    }
    node = nodes_[node].next_sibling;
  }
}

void Transportation::read_plan() {
  for (std::int32_t node = 0; node < rows_ + columns_; ++node) {
    const std::int64_t amount = (nodes_[node].flow + rows_) / scale_;
    if (amount == 0) {
      continue;
    }
    const auto [row, column] = std::minmax(node, nodes_[node].parent);
    if (names_[row] != kNone && names_[column] != kNone) {
      plan_.cost += amount * static_cast<std::int64_t>(cost(row, column));
      plan_.shipments.push_back({static_cast<std::uint32_t>(names_[row]),
                                 static_cast<std::uint32_t>(names_[column]),
                                 static_cast<std::uint32_t>(amount)});
    }
  }
}

double Transportation::cost(std::int32_t node, std::int32_t other) const {
  const auto [row, column] = std::minmax(node, other);
  return costs_[static_cast<std::size_t>(row) * columns_ + (column - rows_)];
}

}  // namespace muster
