#include <gmock/gmock.h>

#include <algorithm>

#include "base/error.h"
#include "model/fire/cell_index.h"
#include "model/fire/physics.h"
#include "tests/fire/support.h"
#include "world/fire/sightlines.h"

namespace muster::fire::test {
namespace {

using testing::HasSubstr;

std::string error_of(const std::string& text) {
  try {
    City::parse(text, "a.map");
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

/// By geometry, in doubled coordinates so that all of it is exact.
bool judge_sight(const City& city, Cell from, Cell to) {
  const auto side = [&](int x, int y) {
    return (to.x - from.x) * (y - 2 * from.y) - (to.y - from.y) * (x - 2 * from.x);
  };
  const Cell low{std::min(from.x, to.x), std::min(from.y, to.y)};
  const Cell high{std::max(from.x, to.x), std::max(from.y, to.y)};
  const auto blocks = [&](Cell cell) {
    return city.is_building(cell) && cell != from && cell != to;
  };
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      const auto [least, most] =
          std::minmax({side(2 * x - 1, 2 * y - 1), side(2 * x + 1, 2 * y - 1),
                       side(2 * x - 1, 2 * y + 1), side(2 * x + 1, 2 * y + 1)});
      const bool crosses = blocks({x, y}) && least < 0 && most > 0;
      const bool squeezes = x < high.x && y < high.y && side(2 * x + 1, 2 * y + 1) == 0 &&
                            ((blocks({x, y}) && blocks({x + 1, y + 1})) ||
                             (blocks({x + 1, y}) && blocks({x, y + 1})));
      if (crosses || squeezes) {
        return false;
      }
    }
  }
  return true;
}

TEST(City, TheThesisCityHasThreeRoadsEachWay) {
  const City city = City::generate(15);
  EXPECT_EQ(city.streets().size(), 81);
  EXPECT_EQ(city.sites().size(), 108);
  EXPECT_TRUE(city.is_street({12, 0}) && city.is_street({0, 7}) && city.is_building({3, 3}));
}

TEST(City, AFireIsFoughtFromTheNearestRoadWithTiesToTheLowerIndex) {
  const City city = City::generate(15);
  EXPECT_EQ(city.stand({3, 3}), (Cell{3, 2}));
  EXPECT_EQ(city.stand({6, 6}), (Cell{7, 6}));
  EXPECT_EQ(city.stand({5, 4}), (Cell{5, 2}));
}

TEST(City, StreetsAreTheLargestConnectedRoads) {
  const City city = city_of({"@.@@@", "@@@@@", "@.@..", "@@@.."});
  EXPECT_EQ(city.streets().size(), 4);
  EXPECT_EQ(city.stand({0, 0}), std::nullopt);
  EXPECT_EQ(city.stand({2, 2}), (Cell{3, 2}));
}

TEST(City, AnIrregularOneIsConnectedAndFollowsItsSeed) {
  for (const int size : {3, 4, 15, 43, 44, 130}) {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
      const City city = City::irregular(size, seed);
      ASSERT_EQ(city.cut_off_roads(), 0);
      ASSERT_FALSE(city.streets().empty());
    }
  }
  const City city = City::irregular(130, 1);
  EXPECT_NEAR(city.streets().size(), 0.38 * 130 * 130, 0.08 * 130 * 130);
  EXPECT_EQ(city.streets(), City::irregular(130, 1).streets());
  EXPECT_NE(city.streets(), City::irregular(130, 2).streets());
}

TEST(City, FindsTheStreetNearestItsMiddle) {
  EXPECT_EQ(City::generate(15).central_street(), (Cell{7, 7}));
  EXPECT_EQ(city_of({"..@", "@@@", "@@@"}).central_street(), (Cell{1, 0}));
}

TEST(MapFile, ReadsFilesAsEditorsSaveThem) {
  const City clean = city_of({".G@T", "S.OW"});
  EXPECT_THAT(clean.streets(), testing::ElementsAre(0, 1, 4, 5));
  for (const char* text : {"\xEF\xBB\xBFtype octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.G@T\r\nS.OW",
                           "TYPE octile\n\nHeight\t2 \nwidth 4\nMAP\n.g@t \n\ns.ow\n\n",
                           "type octile\rheight 2\rwidth 4\rmap\r.G@T\rS.OW\r",
                           "width 4\nheight 2\nmap\nEe@T\nS.OW\n"}) {
    EXPECT_EQ(City::parse(text, "a.map").streets(), clean.streets());
  }
}

TEST(MapFile, ErrorsNameTheLine) {
  const std::string head = "type octile\nheight 2\nwidth 3\nmap\n";
  EXPECT_THAT(error_of(head + "...\n..\n"), HasSubstr("a.map:6: the row has 2 cells"));
  EXPECT_THAT(error_of(head + "...\n"), HasSubstr("a.map:5: the map ends after 1 rows"));
  EXPECT_THAT(error_of(head + "...\n...\n...\n"), HasSubstr("a.map:7: the map has more rows"));
  EXPECT_THAT(error_of(head + ".x.\n...\n"),
              HasSubstr("a.map:5: unknown character 'x' in column 2"));
  EXPECT_THAT(error_of(head + "@@@\n@@@\n"), HasSubstr("no road"));
  EXPECT_THAT(error_of("type octile\nheight 4097\n"), HasSubstr("a.map:2: the height must be"));
  EXPECT_THAT(error_of(""), HasSubstr("a.map:1: expected \"type octile\""));
  EXPECT_THAT(error_of("\xFF\xFEt"), HasSubstr("UTF-16"));
}

TEST(Sight, MayGrazeACornerButNotPassBetweenTwo) {
  EXPECT_TRUE(city_of({".@", ".."}).in_sight({0, 0}, {1, 1}));
  EXPECT_FALSE(city_of({".@", "@."}).in_sight({0, 0}, {1, 1}));
  EXPECT_FALSE(city_of({".@.", "..."}).in_sight({0, 0}, {2, 1}));
  EXPECT_TRUE(city_of({"."}).in_sight({0, 0}, {0, 0}));
}

TEST(Sight, CountsTheBuildingsInTheWay) {
  EXPECT_EQ(city_of({".@@.@."}).buildings_between({0, 0}, {5, 0}), 3);
  EXPECT_EQ(city_of({".@@.@."}).buildings_between({1, 0}, {4, 0}), 1);
  EXPECT_EQ(city_of({".@", "@."}).buildings_between({0, 0}, {1, 1}), 1);
}

TEST(Sight, AgreesWithGeometryAndIsSymmetric) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    const City city = city_of(random_rows(seed, 11, 0.05 + 0.03 * seed));
    for (std::uint32_t a = 0; a < city.area(); ++a) {
      for (std::uint32_t b = a; b < city.area(); ++b) {
        const bool expected = judge_sight(city, city.cell(a), city.cell(b));
        ASSERT_EQ(city.in_sight(city.cell(a), city.cell(b)), expected)
            << seed << ' ' << a << ' ' << b;
        ASSERT_EQ(city.in_sight(city.cell(b), city.cell(a)), expected)
            << seed << ' ' << a << ' ' << b;
      }
    }
  }
}

TEST(Sight, TheRadiosShortcutGivesTheSameAnswers) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    const City city = city_of(random_rows(seed, 19, 0.02 + 0.05 * seed));
    const Sightlines sightlines(city);
    for (std::uint32_t a = 0; a < city.area(); ++a) {
      for (std::uint32_t b = 0; b < city.area(); ++b) {
        ASSERT_EQ(sightlines.is_clear(city.cell(a), city.cell(b)),
                  city.in_sight(city.cell(a), city.cell(b)))
            << seed << ' ' << a << ' ' << b;
      }
    }
  }
}

TEST(Vision, TheCrossFollowsTheFightersRoads) {
  const Physics physics(scenario_of("fire").shared);
  const Outlook junction(physics.city, physics.vision, {7, 7});
  EXPECT_EQ(junction.cells(1).size(), 2 * 11 * 5 - 5 * 5);
  const Outlook street(physics.city, physics.vision, {5, 7});
  EXPECT_EQ(street.cells(1).size(), 11 * 5);
  EXPECT_TRUE(street.shows({10, 9}, 1));
  EXPECT_FALSE(street.shows({11, 8}, 4) || street.shows({5, 10}, 4));
}

TEST(Vision, ABuildingEndsTheViewDownARoad) {
  const Physics physics(scenario_of("fire").shared);
  const City city = city_of({"@@@@@@", "...@..", "@@@@@@"});
  const Outlook outlook(city, physics.vision, {0, 1});
  EXPECT_TRUE(outlook.shows({2, 0}, 1));
  EXPECT_FALSE(outlook.shows({4, 0}, 1));
}

TEST(Vision, FiercerFiresShowFromFurtherAway) {
  const Physics physics(scenario_of("fire", {"fire.vision.range=10"}).shared);
  const Outlook outlook(physics.city, physics.vision, {0, 7});
  EXPECT_TRUE(outlook.shows({1, 8}, 1) && outlook.shows({1, 8}, 0));
  EXPECT_FALSE(outlook.shows({3, 8}, 1));
  EXPECT_TRUE(outlook.shows({3, 8}, 2) && outlook.shows({9, 8}, 4));
  EXPECT_FALSE(outlook.shows({10, 8}, 4));
  EXPECT_FALSE(outlook.shows({4, 3}, 4)) << "It is in range, but on another street.";
}

TEST(CellIndex, FindsTheNearestAsASortDoes) {
  Random random(1, purpose("cells"));
  const auto draw = [&] {
    return Cell{static_cast<int>(random.below(200)), static_cast<int>(random.below(90))};
  };
  std::vector<Cell> cells(150);
  std::ranges::generate(cells, draw);
  const CellIndex index(cells);
  std::vector<int> all = index.nearest({}, 1000);
  ASSERT_EQ(all.size(), cells.size());
  for (std::size_t count = 0; count < cells.size(); ++count) {
    const Cell centre = draw();
    std::ranges::sort(all, {}, [&](int at) { return std::pair(manhattan(centre, cells[at]), at); });
    ASSERT_EQ(index.nearest(centre, count), std::vector(all.begin(), all.begin() + count));
    ASSERT_EQ(cells[index.at(cells[count])], cells[count]);
  }
}

}  // namespace
}  // namespace muster::fire::test
