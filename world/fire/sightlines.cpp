#include "world/fire/sightlines.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace muster::fire {
namespace {

constexpr int kSide = 16;

/// A line across a box whose top left corner is that of a window of 16 x 16 cells.
struct Line {
  std::array<std::uint16_t, kSide> crossed{};  ///< Row by row, without its ends.
  bool meets_corner = false;                   ///< Where two buildings that touch may block it.
};

constexpr Line trace(int columns, int rows, bool rises) {
  Line line;
  for (int y = 0; y <= rows; ++y) {
    for (int x = 0; x <= columns; ++x) {
      const int offset = 2 * (x * rows - y * columns);
      const bool is_end = (x == 0 && y == 0) || (x == columns && y == rows);
      if (!is_end && std::max(offset, -offset) < columns + rows) {
        line.crossed[rises ? rows - y : y] |= 1U << x;
      }
      line.meets_corner = line.meets_corner || offset == columns + rows;
    }
  }
  return line;
}

/// By whether it rises to the right, then by the box's rows and columns.
const auto kLines = [] {
  std::array<std::array<std::array<Line, kSide>, kSide>, 2> lines;
  for (int rows = 0; rows < kSide; ++rows) {
    for (int columns = 0; columns < kSide; ++columns) {
      lines[0][rows][columns] = trace(columns, rows, false);
      lines[1][rows][columns] = trace(columns, rows, true);
    }
  }
  return lines;
}();

std::uint64_t four_rows(const std::uint16_t* first) {
  std::uint64_t rows = 0;
  std::memcpy(&rows, first, sizeof rows);
  return rows;
}

}  // namespace

Sightlines::Sightlines(const City& city)
    : city_(city),
      stride_(city.height() + kSide),
      strips_(static_cast<std::size_t>(city.width()) * stride_) {
  for (int x = city.width() - 1; x >= 0; --x) {
    for (int y = 0; y < city.height(); ++y) {
      const int right = x + 1 < city.width() ? strips_[(x + 1) * stride_ + y] : 0;
      strips_[x * stride_ + y] =
          static_cast<std::uint16_t>(right << 1 | (city.is_building({x, y}) ? 1 : 0));
    }
  }
}

bool Sightlines::is_clear(const Cell& from, const Cell& to) const {
  const Cell way = to - from;
  const int columns = std::abs(way.x);
  const int rows = std::abs(way.y);
  if (std::max(columns, rows) >= kSide) {
    return city_.in_sight(from, to);
  }
  const Line& line = kLines[way.x * way.y < 0 ? 1 : 0][rows][columns];
  const std::uint16_t* window = &strips_[std::min(from.x, to.x) * stride_ + std::min(from.y, to.y)];
  const auto blocked_in = [&](int row) {
    return four_rows(window + row) & four_rows(&line.crossed[row]);
  };
  const std::uint64_t blocked = blocked_in(0) | blocked_in(4) | blocked_in(8) | blocked_in(12);
  const bool is_sure = (blocked | std::uint64_t{!line.meets_corner}) != 0;
  return is_sure ? blocked == 0 : city_.in_sight(from, to);
}

}  // namespace muster::fire
