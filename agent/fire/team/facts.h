#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "model/fire/city.h"

// What the fighters of a team remember and tell each other. A tick is a step of the world. A stamp
// counts the radio's rounds since the start, so with one round in a tick the two are equal.
namespace muster::fire {

constexpr int kSquareSide = 5;
constexpr Cell kNowhere{-1, -1};
constexpr int kLongAgo = -1'000'000;
constexpr std::uint32_t kNobody = ~0U;

/// Something to do: a fire to fight, or a square of the city to search. By default, nothing.
struct Target {
  static constexpr std::uint32_t kNone = ~0U;
  static constexpr std::uint32_t kSquare = 1U << 30;

  std::uint32_t id = kNone;

  static Target fire(Cell cell) { return {static_cast<std::uint32_t>(cell.y << 15 | cell.x)}; }
  /// By column and row among the squares.
  static Target square(Cell place) { return {fire(place).id | kSquare}; }

  bool operator==(const Target&) const = default;
  explicit operator bool() const { return id != kNone; }
  bool is_fire() const { return id < kSquare; }
  Cell place() const {
    return {static_cast<int>(id & 0x7FFF), static_cast<int>(id >> 15 & 0x7FFF)};
  }
  /// The fire's cell, or the one in the middle of the square.
  Cell centre() const {
    const int side = is_fire() ? 1 : kSquareSide;
    return {place().x * side + side / 2, place().y * side + side / 2};
  }
};

/// The latest news of one fire.
struct Sighting {
  std::uint32_t id = 0;  ///< As a target.
  int tick = 0;
  int intensity = 0;
  int crew = 0;       ///< How many fought it in the step before.
  int learnt_at = 0;  ///< The tick in which this fighter learnt that it burns, or that it is out.
  Cell stand;         ///< The street that it is fought from.

  Cell cell() const { return Target{id}.place(); }
};

/// A target, and the tick in which a fighter starts or started on it.
struct Stop {
  Target target;
  int arrival = 0;
};

/// The targets that a fighter takes on, in order. Only `cbba` has more than one.
struct Route {
  static constexpr std::size_t kLongest = 3;

  std::array<Stop, kLongest> stops;
  std::uint32_t size = 0;

  Target target() const { return size == 0 ? Target() : stops[0].target; }
  std::span<const Stop> all() const { return {stops.data(), size}; }
  void add(Stop stop) { stops[size++] = stop; }
};

/// What one fighter has said that it means to do.
struct Claim {
  std::uint32_t id = 0;  ///< The fighter's slot.
  int stamp = kLongAgo;
  Cell cell = kNowhere;  ///< Where it is in the round after, if it said.
  Route route;
  int heard_at = kLongAgo;         ///< The stamp of its last message to arrive here first-hand,
  std::uint32_t leader = kNobody;  ///< and the leader that it last named.
};

struct Order {
  std::uint32_t id = 0;  ///< The slot that it is for.
  int stamp = kLongAgo;
  Target target;
  std::uint32_t sender = kNobody;
};

/// Some sites of one square, as bits.
struct Patch {
  Cell square;
  std::uint32_t sites = 0;
};

/// Which squares of a district, of 4 x 4 squares, have been searched.
struct Survey {
  static constexpr int kSide = 4;
  static constexpr int kSquares = kSide * kSide;

  Cell district;
  std::uint32_t searched = 0;         ///< A bit for each square, row by row.
  std::array<int, kSquares> ticks{};  ///< When each was last searched; 0 where that is not told.
};

}  // namespace muster::fire
