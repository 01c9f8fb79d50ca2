#include <gmock/gmock.h>

#include "base/error.h"
#include "model/scenario/scenario_file.h"
#include "tests/support/scenarios.h"

namespace muster::test {
namespace {

using testing::HasSubstr;

TEST(Scenario, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"radio.los=0.1", "unknown key; did you mean radio.loss?"},
      {"loss=0.1", "did you mean radio.loss?"},
      {"agents=0", "agents = 0: must be from 1 to 100000"},
      {"agents=100001", "must be from 1 to 100000"},
      {"agents=2.5", "must be a whole number"},
      {"radio.loss=1.5", "radio.loss = 1.5: must be from 0 to 1"},
      {"radio.loss=nan", "radio.loss = nan: must be a finite number"},
      {"radio.loss=0,5", "must be a finite number"},
      {"radio.max_bytes=65537", "must be from 0 to 65536"},
      {"radio.burst=0.5", "already come in runs of 1"},
      {"radio.model=same-fire", "unknown radio model"},
      {"policy=wonder", "did you mean \"wander\"?"},
      {"policy=wander,herd", "comma lists are for `muster sweep`"},
      {"policy=a.py:A,b.py:B", "comma lists are for `muster sweep`"},
      {"policy=zigzag", "unknown toy policy \"zigzag\". The choices are"},
      {"toy.water=10", "unknown key; `muster show` lists"},
      {"load=missing.policy", "cannot read missing.policy"},
      {"version=3", "this Muster reads up to format 2"},
      {"agents", "is not key=value"},
      {"faults=[{kill=\"coordinator\", at=1}]", "no coordinator"},
      {"faults=[{kill=\"ant_4\", at=1}]", "ant_0 to ant_3"},
      {"faults=[{kill=1, at=5, back=5}]", "later than"},
      {"faults=[{kill=1, at=5, bak=7}]", "did you mean \"back\"?"},
      {"faults=[{cut=[[0], [0]], at=5}]", "twice"},
      {"team=[{agents=5, policy=\"wander\"}]", "more than agents = 4"},
      {"team=[{agents=1, policy=\"herd\"}]", "central"},
  };
  for (const auto& [word, message] : cases) {
    EXPECT_THAT(refusal_of("toy", {word}), HasSubstr(message)) << word;
  }
}

TEST(Scenario, NamesTheFileAndTheLine) {
  const auto load = [](const char* toml) {
    return [toml] { Scenario(registry(), parse_scenario(toml, "my.toml")); };
  };
  EXPECT_THAT(load("domain = 'toy'\n\n[radio]\nrnage = 3\n"),
              testing::ThrowsMessage<InputError>(HasSubstr("my.toml:4: radio.rnage = 3")));
  EXPECT_THAT(load("domain = 'toy'\nagents 3\n"),
              testing::ThrowsMessage<InputError>(HasSubstr("my.toml:2: not valid TOML")));
}

TEST(Scenario, ForgivesLetterCaseAndNumberType) {
  const Scenario scenario = scenario_of(
      "toy", {"domain=TOY", "policy=Herd", "radio.model=RADIUS", "radio.range=4", "agents=3.0"});
  EXPECT_EQ(scenario.settings.to_toml(),
            scenario_of("toy", {"policy=herd", "radio.model=radius", "radio.range=4.0", "agents=3"})
                .settings.to_toml());
}

TEST(Scenario, OverridesReachIntoTheDefaultOfAList) {
  const Scenario scenario =
      scenario_of("fire", {"fire.ceiling.3=0.9", "fire.growth.0=0.5", "fire.law=stubborn"});
  EXPECT_THAT(scenario.settings.numbers("fire.ceiling"), testing::ElementsAre(.85, .75, .7, .9));
  EXPECT_THAT(scenario.settings.numbers("fire.growth"), testing::ElementsAre(.5, .35, .6, 0));
  EXPECT_THAT(refusal_of("fire", {"fire.ceiling.4=0.9"}), HasSubstr("has no item \"4\""));
  EXPECT_THAT(refusal_of("fire", {"fire.ceiling.3=7"}), HasSubstr("fire.ceiling"));
}

TEST(Scenario, OverridesReachIntoLists) {
  const Scenario scenario = scenario_of("toy", {"faults=[{kill=1, at=2}]", "faults.0.back=9"});
  EXPECT_TRUE(scenario.faults.dead(1, 8));
  EXPECT_FALSE(scenario.faults.dead(1, 9));
  EXPECT_THAT(refusal_of("toy", {"faults=[]", "faults.0.back=9"}), HasSubstr("has no item"));
}

TEST(Scenario, EveryBuiltinResolvesToAFixedPoint) {
  for (const std::string& name : builtin_scenarios()) {
    if (name.find('/') != std::string::npos) {
      continue;  // The papers' experiments are whole only with their sweeps.
    }
    const std::string resolved =
        scenario_of(name, {"name=a \"b\"\n\\ é", "params.x y=[1e-7]"}).settings.to_toml();
    EXPECT_EQ(Scenario(registry(), parse_scenario(resolved, name)).settings.to_toml(), resolved);
  }
}

TEST(Scenario, KeepsADottedNameUnderParamsAsOneKey) {
  const auto resolve = [](const std::string& toml) {
    return Scenario(registry(), parse_scenario(toml, "my.toml")).settings;
  };
  const Settings settings = resolve("domain = 'toy'\n[params]\n'lr.actor' = 1\nlr.critic = 2\n");
  EXPECT_EQ(resolve(settings.to_toml()).integer("params.\"lr.actor\""), 1);
  EXPECT_EQ(settings.integer("params.lr.critic"), 2);
  EXPECT_THAT(split_key("params.\"lr.actor\""), testing::ElementsAre("params", "lr.actor"));
  EXPECT_TRUE(scenario_of("toy", {"params={'a.b'=1}"}).settings.has("params.\"a.b\""));
}

TEST(Scenario, StatesWhatMakesItAnotherProblem) {
  const auto problem = [](const std::vector<std::string>& words) {
    return Value(scenario_of("fire-travel", words).problem);
  };
  EXPECT_EQ(*problem({"policy=approx"}).find("travel"), Value("cost"));
  EXPECT_EQ(*problem({"policy=decoupled"}).find("travel"), Value("fatigue"));
  EXPECT_EQ(*problem({"policy=decoupled", "fire.travel.model=cost"}).find("travel"), Value("cost"));
  EXPECT_EQ(*problem({"policy=approx"}).find("orders"), Value("bypass the radio"));
  EXPECT_EQ(scenario_of("fire", {"policy=claims"}).problem,
            scenario_of("fire", {"policy=hierarchy", "radio.loss=0.5"}).problem);
}

Settings resolved_with(const std::function<void(Settings&)>& prepare) {
  Registry extended = registry();
  extended.add(PolicySpec{.domain = "fire", .name = "mine", .prepare = prepare});
  return Scenario(extended, read_scenario("fire", {"policy=mine"})).settings;
}

TEST(Scenario, APolicyMaySuggestASettingButNotRewriteTheWorld) {
  const Settings walking = resolved_with([](Settings& s) { s.suggest("fire.setting", "walking"); });
  EXPECT_EQ(walking.text("radio.model"), "line-of-sight");
  EXPECT_THAT([] { resolved_with([](Settings& s) { s.set("fire.speed", 8); }); },
              testing::ThrowsMessage<InputError>(HasSubstr("may only add keys")));
}

TEST(SavedPolicy, RefusesDamageAnywhere) {
  const std::string bytes = encode({"toy", "wander", "one mood", {"abcd", ""}});
  EXPECT_THAT(decode_saved_policy(bytes).minds, testing::ElementsAre("abcd", ""));
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    std::string damaged = bytes;
    damaged[place] ^= 2;
    EXPECT_THROW(decode_saved_policy(damaged), InputError) << place;
    EXPECT_THROW(decode_saved_policy(bytes.substr(0, place)), InputError) << place;
  }
}

}  // namespace
}  // namespace muster::test
