#include "experiment/reproduce/rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"
#include "experiment/labels.h"

namespace muster {
namespace {

/// Evaluates a rule as it reads it, by recursive descent.
class RuleReader {
 public:
  RuleReader(std::string_view rule, const Evidence& evidence, const Value::Table& scope)
      : rest_(rule), evidence_(evidence), scope_(scope) {}

  std::vector<Comparison> comparisons() {
    std::vector<Comparison> all;
    do {
      read_chain(all);
    } while (accept("and"));
    if (!rest_.empty()) {
      fail("an operator or the end");
    }
    return all;
  }

 private:
  void read_chain(std::vector<Comparison>& all) {
    const std::size_t before = all.size();
    Quantity left = sum();
    for (bool less = false; (less = accept("<")) || accept(">");) {
      const bool or_equal = accept("=");
      const Quantity right = sum();
      all.push_back({less ? left : right, less ? right : left, or_equal});
      left = right;
    }
    if (all.size() == before) {
      fail("< or >");
    }
  }

  Quantity sum() {
    Quantity total = product();
    for (bool plus = false; (plus = accept("+")) || accept("-");) {
      total = plus ? total + product() : total - product();
    }
    return total;
  }

  Quantity product() {
    Quantity total = factor();
    for (bool times = false; (times = accept("*")) || accept("/");) {
      total = times ? total * factor() : total / factor();
    }
    return total;
  }

  Quantity factor() {
    if (accept("(")) {
      constexpr int kDeepest = 50;
      if (++depth_ > kDeepest) {
        fail("fewer brackets");
      }
      Quantity inner = sum();
      expect(")");
      --depth_;
      return inner;
    }
    if (accept("anova(")) {
      const std::vector<Quantity> cells = argument();
      std::vector<Moments> groups;
      std::ranges::transform(cells, std::back_inserter(groups), &Quantity::moments);
      return Quantity::derived(anova(groups).p, cells);
    }
    if (accept("max(")) {
      const std::vector<Quantity> cells = argument();
      return Quantity::derived(std::ranges::max(cells, {}, &Quantity::largest).largest(), cells);
    }
    if (rest_.empty() || std::isalpha(static_cast<unsigned char>(rest_.front())) == 0) {
      return Quantity(number());
    }
    const std::vector<Quantity> cells = term();
    Quantity total;
    for (const Quantity& cell : cells) {
      total = total + cell;
    }
    return total / Quantity(static_cast<double>(cells.size()));
  }

  std::vector<Quantity> argument() {
    std::vector<Quantity> cells = term();
    expect(")");
    return cells;
  }

  /// A measure in each of the cells that follow it in square brackets.
  std::vector<Quantity> term() {
    Measure measure{.name = name()};
    if (measure.name == "curve") {
      expect("(");
      measure.begin = number();
      expect(",");
      measure.end = number();
      expect(")");
    }
    Value conditions = scope_;
    if (accept("[")) {
      for (const auto& [key, labels] : parse_conditions(up_to_closing_bracket())) {
        conditions[key] = labels;
      }
    }
    std::vector<Quantity> cells;
    for (const std::size_t cell : evidence_.cells(conditions.table())) {
      cells.push_back(evidence_.measure(cell, measure));
    }
    return cells;
  }

  std::string name() {
    skip_space();
    const auto end = std::ranges::find_if(rest_, [](unsigned char letter) {
      return std::isalnum(letter) == 0 && letter != '_' && letter != '.';
    });
    return std::string(take(end - rest_.begin()));
  }

  double number() {
    skip_space();
    double value = 0;
    const auto [stop, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc()) {
      fail("a number or a measure");
    }
    take(stop - rest_.begin());
    return value;
  }

  std::string_view up_to_closing_bracket() {
    std::size_t end = 0;
    for (int depth = 0; end < rest_.size() && (rest_[end] != ']' || depth > 0); ++end) {
      depth += static_cast<int>(rest_[end] == '[') - static_cast<int>(rest_[end] == ']');
    }
    const std::string_view inside = take(end);
    expect("]");
    return inside;
  }

  std::string_view take(std::size_t letters) {
    return std::exchange(rest_, rest_.substr(letters)).substr(0, letters);
  }

  void skip_space() { take(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n"))); }

  bool accept(std::string_view token) {
    skip_space();
    const bool found = rest_.starts_with(token);
    take(found ? token.size() : 0);
    return found;
  }

  void expect(std::string_view token) {
    if (!accept(token)) {
      fail(token);
    }
  }

  [[noreturn]] void fail(std::string_view expected) const {
    throw InputError(fmt::format("expected {} at {}", expected,
                                 rest_.empty() ? "the end" : fmt::format("\"{}\"", rest_)));
  }

  std::string_view rest_;
  const Evidence& evidence_;
  const Value::Table& scope_;
  int depth_ = 0;
};

}  // namespace

std::vector<Comparison> apply_rule(std::string_view rule, const Evidence& evidence,
                                   const Value::Table& scope) {
  return RuleReader(rule, evidence, scope).comparisons();
}

}  // namespace muster
