#include "coordinator/fire/exact/multisets.h"

#include <algorithm>

namespace muster::fire {

Multisets::Multisets(std::size_t symbols, std::size_t largest_size)
    : symbols_(symbols), counts_((largest_size + 1) * (symbols + 1)), with_(largest_size) {
  std::fill_n(counts_.begin(), symbols + 1, 1);
  for (std::size_t size = 1; size <= largest_size; ++size) {
    for (std::size_t used = 1; used <= symbols; ++used) {
      counts_[size * (symbols + 1) + used] = count(size, used - 1) + count(size - 1, used);
    }
    tabulate_additions(size - 1);
  }
}

/// A multiset's number is the count of those with a lower top symbol, plus the number of its rest.
void Multisets::tabulate_additions(std::size_t size) {
  std::vector<std::uint32_t>& table = with_[size];
  table.reserve(count(size) * symbols_);
  for (std::size_t top = 0; top < (size == 0 ? 1 : symbols_); ++top) {
    for (std::uint32_t rest = 0; rest < (size == 0 ? 1 : count(size - 1, top + 1)); ++rest) {
      const std::uint32_t number = table.size() / symbols_;
      for (std::size_t symbol = 0; symbol < symbols_; ++symbol) {
        table.push_back(symbol >= top ? count(size + 1, symbol) + number
                                      : count(size + 1, top) + with(size - 1, rest, symbol));
      }
    }
  }
}

double Multisets::how_many(std::size_t symbols, std::size_t size) {
  double count = 1;
  for (std::size_t symbol = 1; symbol < symbols; ++symbol) {
    count = count * static_cast<double>(size + symbol) / static_cast<double>(symbol);
  }
  return count;
}

double Multisets::bytes_needed(std::size_t symbols, std::size_t largest_size) {
  return how_many(symbols + 1, largest_size - 1) * static_cast<double>(symbols) *
         sizeof(std::uint32_t);
}

std::uint32_t Multisets::number_of(std::span<const std::uint32_t> tally) const {
  std::uint32_t number = 0;
  std::size_t size = 0;
  for (std::size_t symbol = 0; symbol < symbols_; ++symbol) {
    for (std::uint32_t copy = 0; copy < tally[symbol]; ++copy) {
      number += count(++size, symbol);
    }
  }
  return number;
}

std::vector<std::uint32_t> Multisets::tally_of(std::size_t size, std::uint32_t number) const {
  std::vector<std::uint32_t> tally(symbols_);
  for (std::size_t top = symbols_ - 1; size > 0; --size) {
    while (count(size, top) > number) {
      --top;
    }
    number -= count(size, top);
    ++tally[top];
  }
  return tally;
}

}  // namespace muster::fire
