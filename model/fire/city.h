#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/scenario/settings.h"

namespace muster::fire {

/// A column and a row, from the top left corner.
struct Cell {
  int x = 0;
  int y = 0;

  bool operator==(const Cell&) const = default;
  Cell operator+(Cell other) const { return {x + other.x, y + other.y}; }
  Cell operator-(Cell other) const { return {x - other.x, y - other.y}; }
};

inline int manhattan(Cell a, Cell b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); }

/// The steps to a cell's neighbours, in the order of their indices.
constexpr std::array<Cell, 4> kSteps{{{0, -1}, {-1, 0}, {1, 0}, {0, 1}}};

/// A grid of roads and buildings. Streets are the largest connected part of the roads; everything
/// happens there.
class City {
 public:
  /// Roads on every fifth row and column, from the third.
  static City generate(int size);
  /// Districts with street grids of their own, between curved avenues.
  static City irregular(int size, std::uint64_t seed);
  /// Reads a Moving AI map. Throws InputError that names `source` and the line.
  static City parse(std::string_view text, const std::string& source);
  /// The city of `fire.map`, or of `fire.size` and `fire.city`.
  static City of(const Settings& settings);
  /// Its number of cells, without building it.
  static std::size_t area_of(const Settings& settings);

  int width() const { return width_; }
  int height() const { return height_; }
  std::size_t area() const { return ground_.size(); }
  bool contains(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_;
  }
  std::uint32_t index(Cell cell) const { return cell.y * width_ + cell.x; }
  Cell cell(std::uint32_t index) const {
    return {static_cast<int>(index) % width_, static_cast<int>(index) / width_};
  }

  /// All three are false outside the city.
  bool is_road(Cell cell) const { return contains(cell) && at(cell) != Ground::kBuilding; }
  bool is_street(Cell cell) const { return contains(cell) && at(cell) == Ground::kStreet; }
  bool is_building(Cell cell) const { return contains(cell) && at(cell) == Ground::kBuilding; }
  /// Whether a fire may start there or spread there: a building beside a street.
  bool is_site(Cell cell) const;

  /// Indices, ascending.
  const std::vector<std::uint32_t>& streets() const { return streets_; }
  const std::vector<std::uint32_t>& sites() const { return sites_; }
  /// How many cells are road but not street.
  std::size_t cut_off_roads() const;
  /// The street nearest to the point by straight distance; ties go to the lower index.
  Cell nearest_street(double x, double y) const;
  Cell central_street() const { return nearest_street((width_ - 1) / 2.0, (height_ - 1) / 2.0); }

  /// Where a fire in this building is fought from: the nearest road cell, with ties to streets and
  /// then to the lower index. Nothing if that road is cut off from the streets.
  std::optional<Cell> stand(Cell building) const;
  /// Whether the segment between the centres crosses no building other than its ends. It may graze
  /// a corner, but not pass between two buildings that touch at one.
  bool in_sight(Cell from, Cell to) const { return buildings_between(from, to, 1) == 0; }
  /// How many buildings that segment crosses, counting up to `most`. Two that it passes between
  /// count as one.
  int buildings_between(Cell from, Cell to, int most = std::numeric_limits<int>::max()) const;
  /// Whether at most `steps` steps along the streets lead from one cell to the other. For few
  /// steps.
  bool within_steps(Cell from, Cell to, int steps) const;

 private:
  enum class Ground : std::uint8_t { kBuilding, kRoad, kStreet };

  City(int width, int height, std::vector<Ground> ground);
  Ground at(Cell cell) const { return ground_[index(cell)]; }
  std::size_t repaint(std::uint32_t start, Ground from, Ground to);
  void find_streets();

  int width_;
  int height_;
  std::vector<Ground> ground_;
  std::vector<std::uint32_t> streets_;
  std::vector<std::uint32_t> sites_;
};

}  // namespace muster::fire
