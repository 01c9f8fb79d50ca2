#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "model/job.h"
#include "model/portable_math.h"
#include "model/random.h"

namespace muster {
namespace {

TEST(Random, IsPhilox) {
  // Random123's known answer for a counter and a key of zeros.
  Random random(0, 0);
  for (const std::uint32_t word : {0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U}) {
    EXPECT_EQ(random.bits(), word);
  }
}

TEST(Random, HasTheRightMoments) {
  constexpr int kDraws = 100000;
  Random random(1, purpose("moments"));
  double faces = 0;
  double squares = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    faces += random.below(6);
    squares += std::pow(random.normal(), 2);
  }
  EXPECT_NEAR(faces / kDraws, 2.5, 0.02);
  EXPECT_NEAR(squares / kDraws, 1, 0.02);
}

TEST(PortableMath, AgreesWithTheStandardLibrary) {
  Random random(1, purpose("math"));
  for (int draw = 0; draw < 10000; ++draw) {
    const double x = random.uniform(-700, 700) / (1 + random.below(100));
    EXPECT_NEAR(portable::exp(x) / std::exp(x), 1, 1e-15);
    EXPECT_NEAR(portable::log(std::exp(x)), x, 1e-15 * (1 + std::abs(x)));
  }
  EXPECT_EQ(portable::exp(-1e300), 0);
  EXPECT_EQ(portable::exp(0), 1);
}

TEST(TrialSet, BehavesLikeASet) {
  Random random(1, purpose("sets"));
  TrialSet ranges;
  std::set<std::uint64_t> plain;
  for (int change = 0; change < 3000; ++change) {
    const std::uint64_t trial = random.below(40);
    ASSERT_EQ(ranges.contains(trial), plain.contains(trial));
    if (plain.erase(trial) > 0) {
      ranges.remove(trial);
    } else {
      plain.insert(trial);
      ranges.add(trial, trial + 1);
    }
  }
  EXPECT_EQ(ranges.take(100), std::vector(plain.begin(), plain.end()));
}

}  // namespace
}  // namespace muster
