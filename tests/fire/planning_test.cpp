#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>
#include <thread>

#include "agent/fire/world_view.h"
#include "model/bytes.h"
#include "planning/fire/crews.h"
#include "planning/fire/roads.h"
#include "tests/fire/support.h"

namespace muster::fire::test {
namespace {

/// By relaxing every street until nothing changes.
std::vector<int> plain_distances(const City& city, Cell goal) {
  std::vector<int> distances(city.area(), 1 << 20);
  distances[city.index(goal)] = 0;
  for (std::vector<int> before; before != distances;) {
    before = distances;
    for (const std::uint32_t index : city.streets()) {
      for (const Cell step : kSteps) {
        if (const Cell next = city.cell(index) + step; city.is_street(next)) {
          distances[index] = std::min(distances[index], distances[city.index(next)] + 1);
        }
      }
    }
  }
  return distances;
}

/// By following the fire forward until the discount leaves nothing.
double plain_damage(const Law& law, std::size_t intensity, const std::vector<int>& arrivals) {
  std::vector<double> chances(law.levels() + 2);
  chances[intensity] = 1;
  double damage = 0;
  double discount = 1;
  for (int step = 0; step < 300; ++step, discount *= law.discount()) {
    const auto crew = std::ranges::count_if(arrivals, [&](int at) { return at <= step; });
    std::vector<double> next(chances.size());
    for (std::size_t at = 1; at <= law.levels(); ++at) {
      const Change change = law.change(at, static_cast<double>(crew));
      damage += discount * chances[at] * law.damage(at);
      next[at - 1] += chances[at] * change.drop;
      next[at] += chances[at] * change.stay;
      next[at + 1] += chances[at] * change.grow;
    }
    chances = next;
  }
  return damage;
}

void expect_shortest_walks(const Roads& roads, Cell goal) {
  const City& city = roads.city();
  const std::vector<int> distances = plain_distances(city, goal);
  Navigator navigator(roads, 2);
  for (const std::uint32_t index : city.streets()) {
    const Cell from = city.cell(index);
    ASSERT_EQ(navigator.steps(from, goal), (distances[index] + 1) / 2);
    const Cell next = navigator.advance(from, goal);
    ASSERT_EQ(distances[city.index(next)], std::max(distances[index] - 2, 0));
    ASSERT_TRUE(city.within_steps(from, next, 2));
    ASSERT_EQ(city.within_steps(from, goal, 4), distances[index] <= 4);
  }
}

TEST(Roads, WalksAreShortestWhileThreadsShareTheCache) {
  const City city = city_of(random_rows(3, 60, 0.35));
  const Roads roads(city);
  const auto walk = [&] {
    for (std::size_t rank = 0; rank < city.streets().size(); rank += 400) {
      expect_shortest_walks(roads, city.cell(city.streets()[rank]));
    }
  };
  const std::jthread other(walk);
  walk();
}

TEST(Roads, WalksAreShortestInAMazeOfLongDetours) {
  Words rows(3, std::string(600, '.'));
  rows[1].replace(0, 599, 599, '@');
  const City city = city_of(rows);
  expect_shortest_walks(Roads(city), {0, 0});
}

TEST(Roads, AFieldTakesAByteForEachCell) {
  const City city = City::generate(256);
  EXPECT_EQ(Roads(city).field({2, 2}, {252, 252})->bytes(), city.area());
}

TEST(Roads, TheCacheGrowsWithTheFightersThatAProcessPlays) {
  const City city = City::generate(256);
  const Roads roads(city, 300);
  const auto keeps_first = [&] {
    const std::weak_ptr<const DistanceField> first = roads.field({252, 252}, {2, 2});
    for (int x = 3; x < 40; ++x) {
      roads.field({252, 252}, {x, 2});
    }
    return !first.expired();
  };
  EXPECT_FALSE(keeps_first());
  {
    const Roads::Share share(roads, 30);
    EXPECT_TRUE(keeps_first());
  }
  EXPECT_EQ(roads.capacity(), 1U << 20);
}

TEST(Roads, ANearGoalCostsTheSameInAnyCity) {
  const auto bytes = [](int size) {
    const City city = City::generate(size);
    return Roads(city).field({52, 52}, {57, 60})->bytes();
  };
  EXPECT_EQ(bytes(100), bytes(500));
}

TEST(WorldView, KeepsTheFreshestReportsInOrderWhateverOrderItHears) {
  const Physics physics(scenario_of("fire", {"policy=constrained"}).shared);
  Random random(1, purpose("reports"));
  WorldView view(physics, 0);
  std::map<std::uint32_t, std::uint32_t> freshest;
  for (std::uint32_t tick = 0; tick < 60; ++tick) {
    std::map<std::uint32_t, Report> drawn;
    for (int draw = 0; draw < 20; ++draw) {
      const std::uint32_t id = random.below(physics.city.area());
      drawn[id] = {.id = id, .tick = random.below(tick + 1), .intensity = 1};
    }
    std::vector<Report> reports;
    for (const auto& [id, report] : drawn) {
      reports.insert(reports.begin() + random.below(reports.size() + 1), report);
      const Cell cell = physics.city.cell(id);
      if (physics.city.is_building(cell) && physics.city.stand(cell)) {
        freshest[id] = std::max(freshest[id], report.tick);
      }
    }
    std::string bytes;
    put(bytes, WorldView::kMark);
    put_all(bytes, reports);
    ASSERT_TRUE(view.hear({.sender = 1, .sent_at = tick, .bytes = bytes}));
  }
  ASSERT_EQ(view.reports().size(), freshest.size());
  for (auto next = freshest.begin(); const Report& report : view.reports()) {
    EXPECT_THAT(*next++, testing::Pair(report.id, report.tick));
  }
}

TEST(Forecast, AGainIsTheDamageThatTheFighterSaves) {
  const Law law(scenario_of("fire", {"fire.law=stubborn"}).shared);
  const Forecast forecast(law, 5);
  for (const std::vector<int>& others : {std::vector<int>{}, {0}, {0, 0, 3}, {2, 9}}) {
    for (std::size_t intensity = 0; intensity <= law.levels(); ++intensity) {
      std::vector<double> gains(7);
      forecast.gains(forecast.certain(intensity), others, gains);
      for (int delay = 0; delay < std::ssize(gains); ++delay) {
        std::vector<int> all = others;
        all.push_back(delay);
        EXPECT_NEAR(gains[delay],
                    plain_damage(law, intensity, others) - plain_damage(law, intensity, all), 1e-9);
      }
    }
  }
}

TEST(Crews, LocalSearchComesCloseToTheBestOfAllAssignments) {
  const Law law(scenario_of("fire").shared);
  const Forecast forecast(law, 4);
  Random random(1, purpose("crews"));
  std::map<std::pair<std::size_t, std::multiset<int>>, double> known;
  const auto fire_damage = [&](std::size_t intensity, const std::vector<int>& arrivals) {
    const auto [entry, is_new] = known.try_emplace({intensity, {arrivals.begin(), arrivals.end()}});
    if (is_new) {
      entry->second = plain_damage(law, intensity, arrivals);
    }
    return entry->second;
  };
  double found = 0;
  double best = 0;
  for (int problem = 0; problem < 20; ++problem) {
    const std::array intensities{1 + random.below(4), 1 + random.below(4), 1 + random.below(4)};
    std::vector<Task> tasks;
    tasks.reserve(intensities.size());
    for (const std::size_t intensity : intensities) {
      tasks.push_back({forecast.certain(intensity)});
    }
    Rows<Option> options;
    const auto delay = [&] { return static_cast<int>(random.below(7)); };
    while (options.size() < 4) {
      options.push_row(std::array{Option{0, delay()}, Option{1, delay()}, Option{2, delay()}});
    }
    const auto damage = [&](const std::vector<int>& chosen) {
      std::array<std::vector<int>, 3> arrivals;
      for (std::size_t fighter = 0; fighter < chosen.size(); ++fighter) {
        arrivals.at(chosen[fighter]).push_back(options[fighter][chosen[fighter]].delay);
      }
      return fire_damage(intensities[0], arrivals[0]) + fire_damage(intensities[1], arrivals[1]) +
             fire_damage(intensities[2], arrivals[2]);
    };
    std::vector<int> chosen(4, kNoTask);
    improve_crews(forecast, tasks, options, chosen);
    found += damage(chosen);
    double least = 1e9;
    for (int code = 0; code < 81; ++code) {
      least = std::min(least, damage({code % 3, code / 3 % 3, code / 9 % 3, code / 27}));
    }
    best += least;
  }
  EXPECT_LT(found, best * 1.002);
}

}  // namespace
}  // namespace muster::fire::test
