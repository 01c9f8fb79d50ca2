// Feeds a running world frames from its workers and hosts. It may end the run with an error, but
// must not crash.
#include <fuzzer/FuzzedDataProvider.h>

#include "proto/protobuf_log.h"
#include "tests/support/hand_driven_server.h"
#include "tests/support/scenarios.h"

namespace muster::test {
namespace {

void send_one(HandDrivenServer& world, const Scenario& scenario, FuzzedDataProvider& data) {
  const std::string name =
      scenario.slot_name(data.ConsumeIntegral<std::uint8_t>() % scenario.slots());
  // Protobuf merges what is appended, so the fuzzer's bytes bend a frame that was right.
  const std::array starts{world.answer_of(name), world.frame_of(name),
                          HandDrivenServer::status(data.ConsumeBool() ? 1 : 3, false, 2),
                          wire::ToWorld()};
  wire::ToWorld frame = data.PickValueInArray(starts);
  if (frame.has_answer() && data.ConsumeBool()) {
    for (float& number : *frame.mutable_answer()->mutable_actions()) {
      const auto bits = data.ConsumeIntegral<std::uint32_t>();
      number = data.ConsumeBool() ? std::bit_cast<float>(bits) : static_cast<float>(bits % 31) - 15;
    }
  }
  world.now += data.ConsumeIntegralInRange(0, 3) * 0.4;
  world.send(
      {.peer = name, .bytes = frame.SerializeAsString() + data.ConsumeRandomLengthString(200)});
}

}  // namespace
}  // namespace muster::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace muster::test;
  muster::silence_protobuf_log();
  static const std::array scenarios{
      scenario_of("toy", {"policy=herd", "agents=2", "faults=[{kill=1, at=2, back=3}]"}),
      scenario_of("toy", {"on_fault=continue", "agents=2"}),
      scenario_of("fire", {"agents=2", "fire.travel.cost=1"}),
      scenario_of("fire", {"agents=2", "policy=claims", "on_fault=continue"}),
      scenario_of("rover", {"agents=2", "radio.model=radius"})};
  FuzzedDataProvider data(bytes, size);
  const muster::Scenario& scenario =
      scenarios[data.ConsumeIntegral<std::uint8_t>() % scenarios.size()];
  HandDrivenServer world(scenario);
  world.greet_all();
  try {
    while (data.remaining_bytes() > 0) {
      send_one(world, scenario, data);
    }
  } catch (const std::runtime_error&) {
    return 0;
  }
  return 0;
}
