#include "results/text/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "results/storage/csv.h"

namespace muster {
namespace {

bool is_numeric(const std::string& field) {
  return field.find_first_not_of("0123456789.,+-<>=e% to") == std::string::npos;
}

/// Never "-0".
std::string rounded(double number, int decimals) {
  const std::string text = fmt::format("{:.{}f}", number, decimals);
  return text.find_first_not_of("-0.") == std::string::npos && text[0] == '-' ? text.substr(1)
                                                                              : text;
}

}  // namespace

std::string text_table(const std::vector<TextRow>& rows) {
  std::vector<std::size_t> widths;
  std::set<std::size_t> wordy;
  for (const TextRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
      if (&row != rows.data() && !is_numeric(row[column])) {
        wordy.insert(column);
      }
    }
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += wordy.contains(column) ? fmt::format("  {:<{}}", row[column], widths[column])
                                     : fmt::format("  {:>{}}", row[column], widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

TextRow key_fields(const Value::Table& keys, const std::string& without) {
  TextRow row;
  for (const auto& [key, value] : keys) {
    if (key != without) {
      row.push_back(plain_text(value));
    }
  }
  return row;
}

EstimateText::EstimateText(const Estimate& estimate) {
  const auto [low, high] = estimate.ci95;
  const double margin = (high - low) / 2;
  if (!(margin > 1e-9 * std::abs(estimate.mean))) {
    mean = std::isnan(estimate.mean) ? "-" : fmt::format("{:.6g}", estimate.mean);
    interval = std::isnan(margin) ? "-" : fmt::format("{0} to {0}", mean);
    return;
  }
  const int decimals = std::clamp(1 - static_cast<int>(std::floor(std::log10(margin))), 0, 12);
  mean = rounded(estimate.mean, decimals);
  interval = rounded(low, decimals) + " to " + rounded(high, decimals);
}

std::string p_value_text(double p) {
  if (std::isnan(p)) {
    return "-";
  }
  return p < 1e-4 ? "<0.0001" : fmt::format("{:.4f}", p);
}

std::string grouped(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string counted(std::uint64_t count, const std::string& noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

}  // namespace muster
