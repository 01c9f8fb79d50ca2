#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// The solvers' inner loops. They work element by element and never fuse a multiplication with an
// addition, so every instruction set gives the same bits. They run in whole vectors: each array
// needs room up to `padded(count)`.
namespace muster::fire::kernels {

constexpr std::size_t kPadding = 8;
constexpr std::size_t padded(std::size_t count) {
  return (count + kPadding - 1) / kPadding * kPadding;
}

/// Dearer than any action, yet safe to multiply by 0.
constexpr double kForbidden = 1e300;

/// What follows if a fire drops, stays or grows.
struct Fates {
  const double* dropped;
  const double* stayed;
  const double* grown;
};

/// out[m] is the least, over n up to m, of the expectation of `fates` at m - n for a fire that
/// drops with `drop_chances[n]`. `scratch` holds 2 * (padded(count) + kPadding) numbers.
void best_share(const Fates& fates, double growth_chance, const double* drop_chances,
                std::size_t count, double* scratch, double* out);

/// The expectation of `fates`, with the same chances everywhere.
void expect(const Fates& fates, double drop, double stay, double grow, std::size_t count,
            double* out);
/// The same with `chances` for each element.
void expect(const Fates& fates, const Fates& chances, std::size_t count, double* out);

/// out = now + discount * later.
void add_discounted(const double* now, double discount, const double* later, std::size_t count,
                    double* out);

/// Numbers in a row of `relax`.
constexpr std::size_t kBlock = 32;

/// Row `from` may have what row `to` has, for a fare.
struct Move {
  std::uint32_t from;
  std::uint32_t to;
  double fare;
};

/// Takes the rows of `source`, which lie `stride` apart, lowers them by each move in turn and
/// stores them in `target` likewise. Returns the largest change to `target`. `scratch` holds
/// rows * kBlock numbers.
double relax(const double* source, std::size_t rows, std::size_t stride,
             std::span<const Move> moves, double* scratch, double* target);

}  // namespace muster::fire::kernels
