#include "planning/stepping_stone/basis.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace muster::stepping_stone {

SmallBasis::SmallBasis(std::span<BasicCell> cells, std::int32_t rows) : cells_(cells) {
  paths_[cells.back().parent] = 0;
  for (std::size_t slot = cells.size(); slot-- > 0;) {
    const std::uint64_t bit = std::uint64_t{1} << slot;
    paths_[cells[slot].child] = paths_[cells[slot].parent] | bit;
    row_is_child_ |= cells[slot].child < rows ? bit : 0;
  }
}

void SmallBasis::pivot(const EnteringCell& entering, std::span<std::int64_t> potentials) {
  const std::uint64_t row_path = paths_[entering.row];
  const std::uint64_t cycle = row_path ^ paths_[entering.column];
  const std::uint64_t givers = cycle & ~(row_path ^ row_is_child_);
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  for (std::uint64_t rest = givers; rest != 0; rest &= rest - 1) {
    const int slot = std::countr_zero(rest);
    least = std::min(least, cells_[slot].flow * kMostNodes + slot);
  }
  const auto moved = static_cast<std::int64_t>(least / kMostNodes);
  const std::size_t leaving = least % kMostNodes;
  const std::uint64_t kept = cycle & ~(std::uint64_t{1} << leaving);
  // Without the leaving cell, as many give as take.
  for (std::uint64_t gives = kept & givers, takes = kept & ~givers; gives != 0;
       gives &= gives - 1, takes &= takes - 1) {
    cells_[std::countr_zero(gives)].flow -= moved;
    cells_[std::countr_zero(takes)].flow += moved;
  }

  // The entering cell takes the leaving one's bit, and the cells between the two turn over.
  const bool row_moves = (row_path >> leaving & 1) != 0;
  const std::uint64_t above = paths_[cells_[leaving].child] | paths_[cells_[leaving].parent];
  row_is_child_ ^= paths_[row_moves ? entering.row : entering.column] & ~above;
  cells_[leaving] = {entering.row, entering.column, moved};
  const std::int64_t shift = row_moves ? entering.reduced_cost : -entering.reduced_cost;
  for (std::size_t node = 0; node <= cells_.size(); ++node) {
    const std::uint64_t moves = -(paths_[node] >> leaving & 1);
    paths_[node] ^= kept & moves;
    potentials[node] += shift & static_cast<std::int64_t>(moves);
  }
}

LinkedBasis::LinkedBasis(std::span<BasicCell> cells, std::int32_t rows)
    : rows_(rows), nodes_(cells.size() + 1) {
  for (std::size_t slot = cells.size(); slot-- > 0;) {
    BasicCell& cell = cells[slot];
    nodes_[cell.child].cell = &cell;
    nodes_[cell.child].depth = nodes_[cell.parent].depth + 1;
    attach(cell.child, cell.parent);
  }
}

/// Moves flow around the cycle, and hangs the subtree that the emptied cell cuts off from the new
/// one.
void LinkedBasis::pivot(const EnteringCell& entering, std::span<std::int64_t> potentials) {
  const auto walk_cycle = [&](const auto& visit) {
    for (std::int32_t a = entering.row, b = entering.column; a != b;) {
      const bool row_side = nodes_[a].depth >= nodes_[b].depth;
      std::int32_t& node = row_side ? a : b;
      visit(node, nodes_[node].cell->flow, (node < rows_) == row_side);
      node = nodes_[node].parent;
    }
  };
  std::int64_t moved = std::numeric_limits<std::int64_t>::max();
  std::int32_t leaving = kNone;
  walk_cycle([&](std::int32_t node, std::int64_t flow, bool gives) {
    if (gives && flow < moved) {
      moved = flow;
      leaving = node;
    }
  });
  walk_cycle([&](std::int32_t, std::int64_t& flow, bool gives) { flow += gives ? -moved : moved; });

  const bool row_moves = leaving < rows_;
  const std::int32_t top = row_moves ? entering.row : entering.column;
  BasicCell* cell = nodes_[leaving].cell;
  *cell = {entering.row, entering.column, moved};
  std::int32_t parent = row_moves ? entering.column : entering.row;
  for (std::int32_t node = top; parent != leaving;) {
    const std::int32_t old_parent = nodes_[node].parent;
    detach(node);
    attach(node, parent);
    std::swap(nodes_[node].cell, cell);
    parent = node;
    node = old_parent;
  }
  shift_subtree(top, row_moves ? entering.reduced_cost : -entering.reduced_cost, potentials);
}

void LinkedBasis::attach(std::int32_t node, std::int32_t parent) {
  nodes_[node].parent = parent;
  nodes_[node].next_sibling = nodes_[parent].first_child;
  nodes_[parent].first_child = node;
}

void LinkedBasis::detach(std::int32_t node) {
  std::int32_t* link = &nodes_[nodes_[node].parent].first_child;
  while (*link != node) {
    link = &nodes_[*link].next_sibling;
  }
  *link = nodes_[node].next_sibling;
}

void LinkedBasis::shift_subtree(std::int32_t top, std::int64_t shift,
                                std::span<std::int64_t> potentials) {
  for (std::int32_t node = top;;) {
    nodes_[node].depth = nodes_[nodes_[node].parent].depth + 1;
    potentials[node] += shift;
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

}  // namespace muster::stepping_stone
