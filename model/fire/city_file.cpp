#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/error.h"
#include "base/limits.h"
#include "base/names.h"
#include "model/fire/city.h"

namespace muster::fire {
namespace {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

/// The lines of a map file that are not blank.
class Lines {
 public:
  Lines(std::string_view text, const std::string& source) : rest_(text), source_(source) {
    if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) {
      fail("the file is UTF-16; save it as UTF-8");
    }
    if (rest_.starts_with("\xEF\xBB\xBF")) {
      rest_.remove_prefix(3);
    }
    line_end_ = rest_.find('\n') == std::string_view::npos ? '\r' : '\n';
  }

  /// Empty at the end of the file.
  std::string_view next() {
    std::string_view line;
    while (line.empty() && !rest_.empty()) {
      const std::size_t end = std::min(rest_.find(line_end_), rest_.size());
      line = trimmed(rest_.substr(0, end));
      rest_.remove_prefix(std::min(end + 1, rest_.size()));
      ++number_;
    }
    return line;
  }

  [[noreturn]] void fail(std::string_view reason) const {
    throw InputError(fmt::format("{}:{}: {}", source_, std::max<std::size_t>(number_, 1), reason));
  }

 private:
  std::string_view rest_;
  const std::string& source_;
  char line_end_;
  std::size_t number_ = 0;
};

int side_of(const Lines& lines, std::string_view name, std::string_view digits) {
  std::size_t cells = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), cells);
  if (error != std::errc() || stop != digits.end() || cells < 1 || cells > limits::kMapSide) {
    lines.fail(fmt::format("the {} must be a whole number from 1 to {}", name, limits::kMapSide));
  }
  return static_cast<int>(cells);
}

struct Header {
  int width = 0;
  int height = 0;
};

/// Reads up to the line `map`. The lines before it may come in any order, and `type` is optional.
Header read_header(Lines& lines) {
  Header header;
  while (true) {
    const std::string_view line = lines.next();
    const std::string_view word = line.substr(0, line.find_first_of(" \t0123456789"));
    const std::string_view rest = trimmed(line.substr(word.size()));
    if (header.height == 0 && same_name(word, "height")) {
      header.height = side_of(lines, "height", rest);
    } else if (header.width == 0 && same_name(word, "width")) {
      header.width = side_of(lines, "width", rest);
    } else if (header.height > 0 && header.width > 0 && same_name(line, "map")) {
      return header;
    } else if (!same_name(word, "type")) {
      lines.fail(
          R"(expected "type octile", "height N", "width N" and "map", as in a Moving AI map)");
    }
  }
}

bool is_road_letter(const Lines& lines, std::string_view row, std::size_t column) {
  const auto byte = static_cast<unsigned char>(row[column]);
  if (std::string_view(".GSEgse").find(row[column]) != std::string_view::npos) {
    return true;
  }
  if (std::string_view("@OTWotw").find(row[column]) == std::string_view::npos) {
    lines.fail(fmt::format(
        "unknown character {} in column {}; roads are . G S E and buildings are @ O T W",
        std::isprint(byte) != 0 ? fmt::format("'{}'", row[column]) : fmt::format("{:#04x}", byte),
        column + 1));
  }
  return false;
}

}  // namespace

std::size_t City::area_of(const Settings& settings) {
  if (!settings.has("fire.map")) {
    return settings.count("fire.size") * settings.count("fire.size");
  }
  Lines lines(settings.file("fire.map"), settings.text("fire.map"));
  const Header header = read_header(lines);
  return static_cast<std::size_t>(header.width) * header.height;
}

City City::parse(std::string_view text, const std::string& source) {
  Lines lines(text, source);
  const auto [width, height] = read_header(lines);
  std::vector<Ground> ground;
  for (int y = 0; y < height; ++y) {
    const std::string_view row = lines.next();
    if (row.empty()) {
      lines.fail(fmt::format("the map ends after {} rows, but its height is {}", y, height));
    }
    for (std::size_t x = 0; x < row.size(); ++x) {
      ground.push_back(is_road_letter(lines, row, x) ? Ground::kRoad : Ground::kBuilding);
    }
    if (std::ssize(row) != width) {
      lines.fail(fmt::format("the row has {} cells, but the width is {}", row.size(), width));
    }
  }
  if (!lines.next().empty()) {
    lines.fail(fmt::format("the map has more rows than its height of {}", height));
  }
  if (std::ranges::find(ground, Ground::kRoad) == ground.end()) {
    lines.fail("the map has no road");
  }
  return {width, height, std::move(ground)};
}

}  // namespace muster::fire
