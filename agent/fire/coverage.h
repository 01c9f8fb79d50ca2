#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/fire/physics.h"
#include "planning/fire/sorted_table.h"

namespace muster::fire {

/// Some cells of one square of the city, as bits. Messages carry it as it is.
struct Patch {
  std::uint32_t id = 0;
  std::uint32_t cells = 0;
};

/// The city in squares of 5 x 5 cells, which are searched one at a time.
class Squares {
 public:
  static constexpr int kSide = 5;

  /// The physics must outlive it.
  explicit Squares(const Physics& physics);

  std::size_t size() const { return squares_.size(); }
  int columns() const { return columns_; }
  int rows() const { return static_cast<int>(size()) / columns_; }
  Cell centre(std::uint32_t id) const { return corner(id) + Cell{kSide / 2, kSide / 2}; }
  /// The cells in which a fire may have started.
  std::uint32_t sites(std::uint32_t id) const { return squares_[id].sites; }
  /// Those of the patch in which even the smallest fire would show.
  std::uint32_t visible(Patch patch, const Outlook& outlook, Cell from) const;
  /// A street from which some of the patch shows.
  Cell lookout(Patch patch) const;

 private:
  struct Square {
    std::uint32_t sites = 0;
    Cell hub;                      ///< Its most central street,
    std::uint32_t overlooked = 0;  ///< and the sites that show from there.
  };

  Cell corner(std::uint32_t id) const {
    return {static_cast<int>(id) % columns_ * kSide, static_cast<int>(id) / columns_ * kSide};
  }
  Square survey(std::uint32_t id) const;

  const Physics& physics_;
  int columns_;
  std::vector<Square> squares_;
};

/// The sites that a fighter knows to have been seen. Fires do not spread, so once is enough.
class Coverage {
 public:
  Coverage(const Physics& physics, const Squares& squares) : physics_(physics), squares_(squares) {}

  std::size_t sites_seen() const { return sites_seen_; }
  Patch unseen(std::uint32_t id) const;
  /// About `count` of the nearest squares that have unseen sites, at most `rings` squares away.
  std::vector<Patch> unseen_near(Cell here, std::size_t count, int rings) const;

  void look(Cell from);
  /// Takes the bytes of a list of patches.
  void hear(std::string_view patches);
  void tell(std::string& message, std::size_t quota, Cell here, std::uint32_t tick) const;

 private:
  void add(Patch patch);

  const Physics& physics_;
  const Squares& squares_;
  SortedTable<Patch> seen_;
  std::size_t sites_seen_ = 0;
};

}  // namespace muster::fire
