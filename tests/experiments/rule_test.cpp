#include "experiment/reproduce/rule.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "model/random.h"

namespace muster {
namespace {

/// Three cells that share much noise: b is a + 1, and c is a with a little noise of its own.
std::string verdict_of(const char* rule) {
  const Plan plan{
      .cells = {{.keys = {{"p", "a"}}}, {.keys = {{"p", "b"}}}, {.keys = {{"p", "c"}}}}};
  const Evidence evidence{plan, [](std::size_t cell, const Measure&) {
                            std::vector<double> trials;
                            for (int trial = 0; trial < 20; ++trial) {
                              const double own[] = {0, 1, trial % 2 == 0 ? 0.5 : -0.5};
                              trials.push_back(5 + 10 * trial + own[cell]);
                            }
                            return Quantity::mean_of(trials);
                          }};
  return judge(apply_rule(rule, evidence, {{"p", Value::List{"a"}}})).verdict;
}

TEST(RuleTest, GivesAllThreeVerdictsOnPairedTrials) {
  EXPECT_EQ(verdict_of("x < x[p=b]"), "holds");
  EXPECT_EQ(verdict_of("x > x[p=b]"), "does not hold");
  EXPECT_EQ(verdict_of("x < x[p=c]"), "undecided");
  EXPECT_EQ(verdict_of("x < 101"), "undecided");
  EXPECT_EQ(verdict_of("0.99 < x[p=c] / x < 1.01"), "holds");
  EXPECT_EQ(verdict_of("x < x[p=b] and x < x[p=c]"), "undecided");
  EXPECT_EQ(verdict_of("x < x[p=c] and x[p=b] < x"), "does not hold");
}

TEST(RuleTest, FollowsArithmetic) {
  EXPECT_EQ(verdict_of("3 <= 9 - 2 * (1 + 1) - 8 / 2 / 2 <= 3"), "holds");
  EXPECT_EQ(verdict_of("3 < 3"), "does not hold");
  EXPECT_EQ(verdict_of("0.49 < x[p=a,b] - x < 0.51"), "holds");
  EXPECT_EQ(verdict_of("196 <= max(x[p=a,b,c]) <= 196"), "holds");
  EXPECT_EQ(verdict_of("anova(x[p=a,b]) > 0.9"), "holds");
  EXPECT_EQ(verdict_of("1 / 0 > 1"), "undecided");
}

TEST(RuleTest, RefusesNonsense) {
  for (const char* rule : {"", "x", "x <", "x < x[p=d]", "x < x[q=a]", "x < x[p=a,d]", "x < (1",
                           "x < x[p=b", "x < 1 or x > 1", "curve < 1"}) {
    EXPECT_THROW(verdict_of(rule), InputError) << rule;
  }
}

TEST(QuantityTest, TheIntervalOfARatioCoversTheTruth95TimesIn100) {
  Random random(1, purpose("coverage"));
  int covered = 0;
  for (int repeat = 0; repeat < 1000; ++repeat) {
    std::vector<double> a;
    std::vector<double> b;
    while (a.size() < 50) {
      const double common = random.normal();
      a.push_back(30 + 2 * common + random.normal());
      b.push_back(10 + common + random.normal());
    }
    const Quantity ratio = Quantity::mean_of(a) / Quantity::mean_of(b);
    covered += std::abs(ratio.value() - 3) < ratio.margin() ? 1 : 0;
  }
  EXPECT_NEAR(covered, 950, 25);
}

}  // namespace
}  // namespace muster
