#include <gmock/gmock.h>

#include "agent/fire/team/message_format.h"
#include "tests/fire/support.h"

namespace muster::fire::test {
namespace {

TEST(Bits, WhatIsWrittenIsReadAndThenZeros) {
  Random random(1, purpose("bits"));
  for (int round = 0; round < 200; ++round) {
    std::vector<std::pair<std::uint32_t, int>> fields(random.below(100));
    BitWriter::Buffer buffer;
    BitWriter out(buffer);
    for (auto& [value, width] : fields) {
      width = static_cast<int>(random.below(33));
      value = static_cast<std::uint32_t>(random.bits() & ((std::uint64_t{1} << width) - 1));
      out.put(value, width);
    }
    BitReader in(out.bytes());
    for (const auto& [value, width] : fields) {
      ASSERT_EQ(in.get(width), value);
    }
    EXPECT_EQ(in.get(32), 0U);
  }
}

TEST(MessageFormat, NewsKeepsItsPlaceAndNeverComesOutFresher) {
  for (const char* bytes : {"radio.max_bytes=16", "radio.max_bytes=1000"}) {
    const Scenario scenario = scenario_of("fire", {"policy=claims", "fire.size=300", bytes});
    const MessageFormat format(scenario.settings, Physics(scenario.settings));
    for (int age = 0; age < 100; ++age) {
      const Sighting fire{Target::fire({299, age}).id, 500 - age, 1 + age % 4, age % 3};
      Claim claim{14, 500 - age};
      claim.route.add({Target::square({59, age / 2}), 500});
      BitWriter::Buffer buffer;
      BitWriter out(buffer);
      format.put(out, fire, 500);
      format.put(out, claim, 500);

      BitReader in(out.bytes());
      const Sighting heard = format.get_sighting(in, 500);
      EXPECT_EQ(std::tie(heard.id, heard.intensity, heard.crew),
                std::tie(fire.id, fire.intensity, fire.crew));
      EXPECT_TRUE(age <= 3 ? heard.tick == fire.tick : heard.tick <= fire.tick) << age;
      Claim relayed;
      format.get(in, relayed, 500);
      EXPECT_EQ(relayed.id, claim.id);
      EXPECT_EQ(relayed.route.target(), claim.route.target());
      EXPECT_LE(relayed.stamp, claim.stamp);
    }
  }
}

}  // namespace
}  // namespace muster::fire::test
