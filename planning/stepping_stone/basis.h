#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// The basic cells form a tree over the rows and columns. Those are its nodes, and the columns are
// numbered after the rows. Both kinds of basis make the same pivots.
namespace muster::stepping_stone {

struct BasicCell {
  std::int32_t child = 0;
  std::int32_t parent = 0;
  std::int64_t flow = 0;
};

struct EnteringCell {
  std::int32_t row = 0;
  std::int32_t column = 0;
  std::int64_t reduced_cost = 0;
};

/// Keeps each node's path to the root as a bit for each cell on it. A cycle is then the exclusive
/// or of two paths, and a pivot has hardly a branch to mispredict.
class SmallBasis {
 public:
  static constexpr std::size_t kMostNodes = 64;

  /// `cells` lists children before their parents, and stays up to date.
  SmallBasis(std::span<BasicCell> cells, std::int32_t rows);
  void pivot(const EnteringCell& entering, std::span<std::int64_t> potentials);

 private:
  std::span<BasicCell> cells_;  ///< After a pivot, a cell's two ends may be either way round.
  std::array<std::uint64_t, kMostNodes> paths_;
  std::uint64_t row_is_child_ = 0;
};

/// Keeps links, so that a pivot touches only its cycle and the subtree that moves.
class LinkedBasis {
 public:
  /// `cells` lists children before their parents, and stays up to date.
  LinkedBasis(std::span<BasicCell> cells, std::int32_t rows);
  void pivot(const EnteringCell& entering, std::span<std::int64_t> potentials);

 private:
  static constexpr std::int32_t kNone = -1;

  struct Node {
    BasicCell* cell = nullptr;  ///< Shared with the parent.
    std::int32_t parent = kNone;
    std::int32_t depth = 0;
    std::int32_t first_child = kNone;
    std::int32_t next_sibling = kNone;
  };

  void attach(std::int32_t node, std::int32_t parent);
  void detach(std::int32_t node);
  void shift_subtree(std::int32_t top, std::int64_t shift, std::span<std::int64_t> potentials);

  std::int32_t rows_;
  std::vector<Node> nodes_;
};

}  // namespace muster::stepping_stone
