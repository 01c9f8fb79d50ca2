#include <gmock/gmock.h>

#include <cmath>

#include "base/error.h"
#include "base/version.h"
#include "tests/support/hand_driven_server.h"
#include "tests/support/scenarios.h"

namespace muster::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The error that ends the run when ant_1 does this at tick 0.
std::string error_after(const std::function<void(HandDrivenServer&, wire::ToWorld&)>& mischief) {
  const Scenario scenario = scenario_of("toy");
  HandDrivenServer world(scenario);
  world.greet_all();
  wire::ToWorld answer = world.answer_of("ant_1");
  try {
    mischief(world, answer);
    world.send("ant_1", answer);
  } catch (const PolicyError& error) {
    EXPECT_THAT(error.what(), HasSubstr("ant_1"));
    return error.what();
  }
  return "no error";
}

void flood(HandDrivenServer& world, const wire::ToWorld& frame) {
  for (int repeat = 0; repeat < 3000; ++repeat) {
    world.send("ant_1", frame);
  }
}

void answer_all(HandDrivenServer& world) {
  for (const char* name : {"ant_0", "ant_1", "ant_2", "ant_3"}) {
    world.send(name, world.answer_of(name));
  }
}

TEST(Guards, EachOffenceIsNamed) {
  EXPECT_EQ(error_after([](auto&, auto&) {}), "no error");
  EXPECT_THAT(error_after([](auto&, auto& frame) { frame.mutable_answer()->set_actions(0, NAN); }),
              HasSubstr("NaN"));
  EXPECT_THAT(error_after([](auto&, auto& frame) { frame.mutable_answer()->set_actions(0, 7); }),
              HasSubstr("illegal action [7]"));
  EXPECT_THAT(error_after([](auto&, auto& frame) { frame.mutable_answer()->add_actions(0); }),
              HasSubstr("2 numbers"));
  EXPECT_THAT(error_after([](auto&, auto& frame) {
                frame.mutable_answer()->add_messages(std::string(65537, 'x'));
              }),
              HasSubstr("64 KiB"));
  EXPECT_THAT(error_after([](auto&, auto& frame) { frame.set_protocol(99); }),
              HasSubstr("protocol version 99"));
  EXPECT_THAT(error_after([](auto& world, auto&) { world.send({"ant_1", Role::kAny, "rubbish"}); }),
              HasSubstr("not a ToWorld"));
  EXPECT_THAT(error_after([](auto& world, auto&) { world.send({"ant_1", Role::kAny, "", true}); }),
              HasSubstr("64 MiB"));
  EXPECT_THAT(error_after(flood), HasSubstr("flooded"));
}

TEST(Guards, StrangersAreRefusedAndTheRunGoesOn) {
  const Scenario scenario = scenario_of("toy");
  HandDrivenServer world(scenario);
  world.greet_all();
  world.send({.peer = "stranger", .bytes = "GET / HTTP/1.1"});
  EXPECT_THAT(world.last["stranger"].refusal(), HasSubstr("not a ToWorld"));

  wire::ToWorld old = HandDrivenServer::status(7, false, 1);
  old.mutable_status()->set_version("0.0.1");
  world.send("stranger", old);
  EXPECT_THAT(world.last["stranger"].refusal(),
              AllOf(HasSubstr("0.0.1"), HasSubstr(muster_version())));

  wire::ToWorld forged = world.answer_of("ant_2");
  forged.set_ticket(123456);
  forged.mutable_answer()->set_actions(0, 1);
  world.send("ant_1", forged);
  answer_all(world);
  EXPECT_THAT(world.records.at(0).actions, testing::Each(0));
}

TEST(Guards, TheAgentsKeyGivesNoOrders) {
  const Scenario scenario = scenario_of("toy", {"policy=herd"});
  HandDrivenServer world(scenario);
  world.greet_all();
  world.send("usurper", HandDrivenServer::status(7, true, 1), Role::kAgent);
  EXPECT_THAT(world.last["usurper"].refusal(), HasSubstr("own key"));
  world.send("thief", world.answer_of("coordinator"), Role::kAgent);
  EXPECT_THAT(world.last["thief"].refusal(), HasSubstr("not for this slot"));
  EXPECT_FALSE(world.last["ant_0"].has_tick());
}

TEST(Guards, AStandbyWaitsForSilenceAndTheOldCoordinatorIsThenIgnored) {
  const Scenario scenario = scenario_of("toy", {"policy=herd"});
  HandDrivenServer world(scenario);
  world.greet_all();
  wire::ToWorld old_orders = world.answer_of("coordinator");
  old_orders.mutable_answer()->set_actions(0, 1);
  world.send("standby", HandDrivenServer::status(7, true, 1));
  EXPECT_EQ(world.last["standby"].roster().seats_size(), 0);

  world.now = 3;
  world.send("agents", HandDrivenServer::status(1, false, 4));
  world.now = 3.5;
  world.send("standby", HandDrivenServer::status(7, true, 1));
  EXPECT_EQ(world.last["standby"].roster().seats_size(), 1);
  EXPECT_TRUE(world.last["coordinator"].has_stop());
  world.greet("coordinator");
  ASSERT_EQ(world.last["coordinator"].sequence(), old_orders.answer().sequence());
  world.send("old coordinator", old_orders);
  EXPECT_FALSE(world.last["ant_0"].has_tick());
  world.send("coordinator", world.answer_of("coordinator"));
  EXPECT_EQ(world.last["ant_0"].tick().orders(0), 0);
}

TEST(Guards, ALostHostEndsTheRunAfterRejoinS) {
  const Scenario scenario = scenario_of("toy", {"rejoin_s=10"});
  HandDrivenServer world(scenario);
  world.greet_all();
  world.now = 14;  // A cut of 10 s may take 5 more to reconnect.
  world.send({.peer = "clock"});
  world.now = 16;
  EXPECT_THAT([&] { world.send({.peer = "clock"}); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("gave up on ant_0")));
}

TEST(Guards, ASilentHostWhoseWorkersAnswerIsNotGivenUp) {
  const Scenario scenario = scenario_of("toy", {"rejoin_s=3", "toy.ragged=false"});
  HandDrivenServer world(scenario);
  world.greet_all();
  for (int tick = 0; tick < 15; ++tick) {
    world.now += 1;
    answer_all(world);
  }
  EXPECT_EQ(world.records.size(), 15U);
}

TEST(Guards, AStopOfTheWorldDoesNotCountAgainstTheDeadline) {
  const Scenario scenario = scenario_of("toy", {"on_fault=continue", "deadline_ms=400"});
  HandDrivenServer world(scenario);
  world.greet_all();
  world.now = 1;
  answer_all(world);
  EXPECT_THAT(world.records.at(0).absences, testing::Each(Absence::kNone));
  world.now = 1.5;
  world.send({.peer = "clock"});
  EXPECT_THAT(world.records.at(1).absences, testing::Each(Absence::kMissed));
}

TEST(Guards, RepeatsThatPiledUpWhileTheWorldWasStoppedAreNoFlood) {
  EXPECT_EQ(error_after([](auto& world, auto& frame) {
              world.now = 1;
              flood(world, frame);
            }),
            "no error");
}

TEST(Guards, WhoeverJoinsDuringShutdownIsSentHome) {
  const Scenario scenario = scenario_of("toy");
  HandDrivenServer world(scenario);
  world.dismiss();
  world.send("late", HandDrivenServer::status(7, false, 1));
  EXPECT_TRUE(world.last["late"].roster().finished());
  world.greet("ant_0");
  EXPECT_TRUE(world.last["ant_0"].has_stop());
}

TEST(Guards, AWorkerOfTheFirstProtocolGetsOneRequestATickWhateverTheRounds) {
  const Scenario scenario = scenario_of("toy", {"radio.rounds=3"});
  HandDrivenServer world(scenario);
  world.greet_all();
  EXPECT_FALSE(world.last["ant_0"].tick().talk());
  answer_all(world);
  EXPECT_EQ(world.records.size(), 1U);
}

TEST(Guards, AWorkerThatCannotResetALaneIsRefusedOnlyIfItMayCrash) {
  const Scenario scenario =
      scenario_of("toy", {R"(command=["old-agent"])", "faults=[{crash=1, rate=0.1}]"});
  HandDrivenServer world(scenario);
  world.greet("ant_0");
  EXPECT_THAT([&] { world.greet("ant_1"); },
              testing::ThrowsMessage<InputError>(HasSubstr("ant_1 (old-agent)")));
}

TEST(Guards, AWelcomeHoldsNoSecretOfTheScenario) {
  const Scenario scenario =
      scenario_of("fire", {"policy=collaborative", "seed=424242", "fire.intensities=[1,2]",
                           "fire.positions=[[3,3],[13,11]]", "faults=[{kill=1,at=9}]"});
  HandDrivenServer world(scenario);
  world.greet(scenario.slot_name(0));
  const std::string& toml = world.last[scenario.slot_name(0)].welcome().settings().toml();
  EXPECT_THAT(toml, HasSubstr("agents = 15"));
  for (const char* secret : {"424242", "intensities", "positions", "fire.count", "faults"}) {
    EXPECT_THAT(toml, Not(HasSubstr(secret)));
  }
}

}  // namespace
}  // namespace muster::test
