#include "model/fire/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace muster::fire {
namespace {

std::vector<int> whole_numbers(const Settings& settings, std::string_view key) {
  const std::vector<double> numbers =
      settings.has(key) ? settings.numbers(key) : std::vector<double>();
  return {numbers.begin(), numbers.end()};
}

std::vector<Cell> listed_cells(const Settings& settings, std::string_view key, const City& city) {
  std::vector<Cell> cells;
  for (const Value& pair : settings.at(key).list()) {
    const Cell cell{static_cast<int>(pair.list()[0].integer()),
                    static_cast<int>(pair.list()[1].integer())};
    if (!city.contains(cell)) {
      settings.reject(key, fmt::format("[{}, {}] is outside the city of {} x {} cells", cell.x,
                                       cell.y, city.width(), city.height()));
    }
    cells.push_back(cell);
  }
  return cells;
}

std::vector<Cell> listed_stations(const Settings& settings, const City& city) {
  std::vector<Cell> cells = listed_cells(settings, "fire.stations", city);
  if (!cells.empty() && settings.has("fire.fighters")) {
    settings.reject("fire.stations", "fire.fighters also says where fighters start; set only one");
  }
  for (const Cell cell : cells) {
    if (!city.is_street(cell)) {
      const Cell street = city.nearest_street(cell.x, cell.y);
      settings.reject("fire.stations",
                      fmt::format("[{}, {}] is {}; the nearest street is [{}, {}]", cell.x, cell.y,
                                  city.is_road(cell) ? "a road that is cut off" : "a building",
                                  street.x, street.y));
    }
  }
  return cells;
}

bool starts_at_fires(const Settings& settings) {
  const std::string& start = settings.text("fire.start");
  return start == "by-setting" ? settings.text("fire.setting") == "global" : start == "fires";
}

std::vector<Cell> listed_positions(const Settings& settings, const City& city) {
  std::vector<Cell> cells = listed_cells(settings, "fire.positions", city);
  std::set<std::uint32_t> taken;
  for (const Cell cell : cells) {
    const auto refuse = [&](const std::string& reason) {
      settings.reject("fire.positions", fmt::format("[{}, {}] {}", cell.x, cell.y, reason));
    };
    if (city.is_road(cell)) {
      refuse("is a road, and only buildings burn");
    } else if (!taken.insert(city.index(cell)).second) {
      refuse("is listed twice");
    } else if (!city.stand(cell)) {
      refuse("cannot be reached: the nearest road is cut off from the streets");
    }
  }
  return cells;
}

void derive_count(Settings& settings) {
  const char* first = nullptr;
  for (const char* key : {"fire.positions", "fire.intensities"}) {
    if (!settings.has(key)) {
      continue;
    }
    const std::size_t listed = settings.at(key).list().size();
    if (listed == 0) {
      settings.reject(key, "must list at least one fire");
    }
    // A list replaces the count of a file, but a count that was just typed is not dropped
    // unnoticed.
    const bool typed = settings.entry("fire.count").origin == "command line";
    if ((first != nullptr || typed) && listed != settings.count("fire.count")) {
      settings.reject(
          key, fmt::format("lists {} fires, but {} has {}", listed,
                           first != nullptr ? first : "fire.count", settings.count("fire.count")));
    }
    settings.set("fire.count", listed);
    first = key;
  }
}

}  // namespace

Layout::Layout(const Settings& settings, const City& city)
    : fires(settings.count("fire.count")),
      intensities(whole_numbers(settings, "fire.intensities")),
      fighters(whole_numbers(settings, "fire.fighters")),
      start_at_fires(starts_at_fires(settings)) {
  if (settings.has("fire.stations")) {
    stations = listed_stations(settings, city);
  }
  if (settings.has("fire.positions")) {
    positions = listed_positions(settings, city);
  } else if (fires > city.sites().size()) {
    settings.reject("fire.count", fmt::format("the city has only {} buildings beside a street; "
                                              "use a larger fire.size or map",
                                              city.sites().size()));
  }
}

void prepare_layout(Settings& settings, int top_intensity) {
  derive_count(settings);
  if (std::ranges::any_of(whole_numbers(settings, "fire.intensities"),
                          [&](int intensity) { return intensity > top_intensity; })) {
    settings.reject("fire.intensities",
                    fmt::format("the fire law's highest intensity is {}", top_intensity));
  }
  if (!settings.has("fire.fighters")) {
    return;
  }
  const std::vector<int> fighters = whole_numbers(settings, "fire.fighters");
  if (fighters.size() != settings.count("fire.count")) {
    settings.reject("fire.fighters", fmt::format("needs a number for each of the {} fires",
                                                 settings.count("fire.count")));
  }
  const auto total = std::reduce(fighters.begin(), fighters.end(), std::int64_t{0});
  if (total != settings.integer("agents")) {
    settings.reject("fire.fighters", fmt::format("adds up to {}, but agents = {}", total,
                                                 settings.integer("agents")));
  }
}

}  // namespace muster::fire
