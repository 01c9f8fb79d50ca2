#pragma once

#include <string>
#include <vector>

#include "base/value.h"
#include "results/statistics/statistics.h"

// Numbers and tables as people read them.
namespace muster {

using TextRow = std::vector<std::string>;

/// Rows in aligned columns. Columns of numbers are aligned to the right.
std::string text_table(const std::vector<TextRow>& rows);

/// A cell's values of the swept keys.
TextRow key_fields(const Value::Table& keys, const std::string& without = {});

/// A mean and its interval, with the digits that the interval supports.
struct EstimateText {
  explicit EstimateText(const Estimate& estimate);

  std::string mean;
  std::string interval;  ///< "1.2 to 3.4", or "-" if there is none.
};

/// "0.032" or "<0.0001".
std::string p_value_text(double p);
/// "1,234,567".
std::string grouped(std::uint64_t count);
/// "1,234 trials" or "1 trial".
std::string counted(std::uint64_t count, const std::string& noun);

}  // namespace muster
