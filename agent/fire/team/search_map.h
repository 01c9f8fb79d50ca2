#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "agent/fire/team/squares.h"
#include "model/fire/spread.h"
#include "planning/fire/id_table.h"

namespace muster::fire {

/// Where a fighter thinks that fires may burn unseen. A site is worth a look if nobody has seen it,
/// if a fire has burned within reach of it since, or, where fires can start later, if it was seen
/// long ago.
class SearchMap {
 public:
  static constexpr std::size_t kMostPartlySeen = 6;

  struct Square {
    int searched_at = 0;              ///< When it was last all seen; 0 if that is not known.
    std::uint32_t seen = 0;           ///< The sites seen since,
    int seen_at = 0;                  ///< and when they last grew.
    std::uint32_t exposed_sites = 0;  ///< Those that a known fire may have lit,
    float exposure = 0;               ///< how many of them it is expected to have,
    int exposed_at = 0;               ///< and until when.
  };

  struct District {
    std::uint32_t id = 0;
    std::uint32_t searched = 0;  ///< The squares that have been all seen, as bits,
    int changed_at = 0;          ///< and when there last came one more.
    /// Null while all are blank, as in most districts of a large city, or searched for good.
    std::unique_ptr<std::array<Square, Survey::kSquares>> squares;

    Cell place() const { return Target{id}.place(); }
    const Square& operator[](int number) const { return squares ? (*squares)[number] : kBlank; }
    Square& edit(int number);
    void describe(Survey& survey) const;
  };

  /// A square that is worth a look.
  struct Lead {
    Cell square;
    float fires = 0;  ///< Expected in it.
  };

  /// Where fires can start later, a square is due again `revisit` ticks after its last search.
  SearchMap(const Squares& squares, const Spread& spread, int revisit, float sites_per_trip)
      : squares_(squares),
        spread_(spread),
        is_dynamic_(spread.adds_fires()),
        revisit_(revisit),
        sites_per_trip_(sites_per_trip) {}

  const IdTable<District>& districts() const { return districts_; }
  /// The sites that have been seen at least once.
  int sites_seen() const { return sites_seen_; }
  int searched_at(Cell square) const {
    return district_of(square)[Squares::place_in_district(square)].searched_at;
  }
  /// The sites of the square that are worth a look.
  std::uint32_t pending(Cell square) const { return pending(district_of(square), square); }
  /// Whether anything in the cell's district may be worth a look.
  bool has_leads_near(Cell cell) const {
    const Cell place = Squares::district_of(Squares::square_of(cell));
    return is_dynamic_ || (squares_.built_up(place) & ~district(place).searched) != 0;
  }
  /// How many of these sites are.
  int pending_among(std::span<const Patch> patches) const;
  /// `density` is the chance that a site burned at the start.
  float fires_in(Cell square, float density) const {
    return fires_in(district_of(square), square, density);
  }
  /// Appends the leads of the districts around a cell, ring by ring, until it has `count` or has
  /// passed `rings` rings.
  void leads_near(Cell here, std::size_t count, int rings, float density,
                  std::vector<Lead>& leads) const;
  /// Appends what has been seen of the squares in which a first search has lately got further.
  void partly_seen(std::vector<Patch>& patches) const;

  void start_tick(int tick) { tick_ = tick; }
  void see(std::span<const Patch> patches);
  /// For a fire that burned with this share of the highest intensity between the two ticks.
  void expose(Cell fire, float strength, int from, int until);
  void hear(const Survey& survey);
  void hear(Patch patch);

 private:
  static const Square kBlank;
  static const District kUnknown;

  const District& district(Cell place) const {
    const District* known = districts_.find(Target::fire(place).id);
    return known != nullptr ? *known : kUnknown;
  }
  const District& district_of(Cell square) const { return district(Squares::district_of(square)); }
  District& edit(Cell place) { return districts_[Target::fire(place).id]; }
  bool is_due(const District& district, int number) const;
  std::uint32_t pending(const District& district, Cell square) const;
  float fires_in(const District& district, Cell square, float density) const;
  void add_leads(Cell place, float density, std::vector<Lead>& leads) const;
  void cover(District& district, Patch patch, int tick);
  void finish(District& district, int number, int tick);

  const Squares& squares_;
  const Spread& spread_;
  bool is_dynamic_;  ///< Whether fires can start later.
  int revisit_;
  float sites_per_trip_;
  IdTable<District> districts_{1};
  std::array<Target, kMostPartlySeen> partly_seen_;
  std::size_t next_partly_seen_ = 0;
  int sites_seen_ = 0;
  int tick_ = 0;
};

}  // namespace muster::fire
