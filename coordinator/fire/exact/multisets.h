#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace muster::fire {

/// Numbers the multisets of each size over the symbols 0 .. symbols - 1: the intensities of
/// interchangeable fires, or the fires that interchangeable fighters are at. The order is
/// colexicographic, so those without high symbols come first, and number 0 is all zeros.
class Multisets {
 public:
  Multisets(std::size_t symbols, std::size_t largest_size);

  /// How many there are of this size. It is an estimate that cannot overflow.
  static double how_many(std::size_t symbols, std::size_t size);
  static double bytes_needed(std::size_t symbols, std::size_t largest_size);

  /// How many of this size use only the first `symbols` symbols.
  std::uint32_t count(std::size_t size, std::size_t symbols) const {
    return counts_[size * (symbols_ + 1) + symbols];
  }
  std::uint32_t count(std::size_t size) const { return count(size, symbols_); }

  /// The number of the multiset with one more `symbol`. The size is below the largest.
  std::uint32_t with(std::size_t size, std::uint32_t number, std::size_t symbol) const {
    return with_[size][number * symbols_ + symbol];
  }
  /// `tally` says how often each symbol occurs.
  std::uint32_t number_of(std::span<const std::uint32_t> tally) const;
  std::vector<std::uint32_t> tally_of(std::size_t size, std::uint32_t number) const;

 private:
  void tabulate_additions(std::size_t size);

  std::size_t symbols_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::vector<std::uint32_t>> with_;
};

}  // namespace muster::fire
