#include <gmock/gmock.h>

#include <set>

#include "base/error.h"
#include "base/files.h"
#include "proto/recording.pb.h"
#include "results/recordings/compression.h"
#include "tests/recordings/recorded.h"

namespace muster::test {
namespace {

using RecordingFile = Recorded;
using testing::HasSubstr;
using testing::ThrowsMessage;

Scenario one_trial() { return scenario_of("toy", {"trials=1", "radio.loss=0.3"}); }

TEST_F(RecordingFile, HoldsEachTrialOfABatch) {
  const Scenario scenario = scenario_of("toy", {"trials=12", "radio.loss=0.3"});
  const Ticks all = ticks_of(scenario);
  record(scenario, all);
  for (std::uint64_t trial = 0; trial < scenario.trials; ++trial) {
    Ticks own = all;
    std::erase_if(own, [&](const TickRecord& tick) { return tick.trial != trial; });
    EXPECT_EQ(read(trial), own);
    EXPECT_EQ(find_recordings(folder_).at(trial), path(trial));
  }
  EXPECT_EQ(Recording(path()).header()->settings.to_toml(), scenario.settings.to_toml());
}

TEST_F(RecordingFile, HoldsATrialThatSpansSeveralFrames) {
  const Scenario scenario = scenario_of("toy", {"trials=1", "toy.padding=60000"});
  const Ticks ticks = ticks_of(scenario);
  record(scenario, ticks);
  EXPECT_EQ(read(), ticks);
}

TEST_F(RecordingFile, IsWholeOnceTheLastTickIsAdded) {
  const Scenario scenario = one_trial();
  const Ticks ticks = ticks_of(scenario);
  Recorder recorder(scenario, folder_);
  std::ranges::for_each(ticks, [&](const TickRecord& tick) { recorder.add(tick); });
  EXPECT_EQ(read(), ticks);
}

TEST_F(RecordingFile, StartsAgainAtTickZero) {
  const Scenario scenario = one_trial();
  const Ticks ticks = ticks_of(scenario);
  Ticks interrupted(ticks.begin(), ticks.begin() + 5);
  record(scenario, interrupted);
  EXPECT_EQ(read(), interrupted);

  interrupted.insert(interrupted.end(), ticks.begin(), ticks.end());
  record(scenario, interrupted);
  EXPECT_EQ(read(), ticks);
}

TEST_F(RecordingFile, CutAtAnyByteOpensUpToItsLastWholeTick) {
  const Scenario scenario = one_trial();
  const Ticks ticks = ticks_of(scenario);
  record(scenario, ticks);
  std::set<std::size_t> lengths;
  for (std::size_t size = std::filesystem::file_size(path()); size-- > 0;) {
    std::filesystem::resize_file(path(), size);
    const Ticks kept = read();
    ASSERT_EQ(kept, Ticks(ticks.begin(), ticks.begin() + kept.size()));
    lengths.insert(kept.size());
  }
  EXPECT_EQ(lengths.size(), ticks.size() + 1) << "each tick is the last for some cut";
}

TEST_F(RecordingFile, WithAFlippedBitNeverReadsAsAnotherWholeTrial) {
  const Scenario scenario = one_trial();
  const Ticks ticks = ticks_of(scenario);
  record(scenario, ticks);
  const std::string bytes = read_file(path());
  for (std::size_t place = 0; place < bytes.size(); place += 7) {
    std::string damaged = bytes;
    damaged[place] = static_cast<char>(damaged[place] ^ (1 << place % 8));
    write_file(path(), damaged);
    try {
      const Ticks found = read();
      EXPECT_TRUE(found == ticks || found.empty() || !found.back().last) << "byte " << place;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr(path()));
    }
  }
}

TEST_F(RecordingFile, OfAnotherKindOrALaterFormatIsRefused) {
  std::filesystem::create_directory(recordings_folder(folder_));
  const auto open = [&] { read(); };
  write_file(path(), "trial,status\n");
  EXPECT_THAT(open, ThrowsMessage<InputError>(HasSubstr("no recording")));
  write_file(path(), Compressor().frame(std::array{std::string("some other compressed file")}));
  EXPECT_THAT(open, ThrowsMessage<InputError>(HasSubstr("no recording")));

  wire::Recording later;
  later.mutable_header()->set_format(3);
  write_file(path(), Compressor().frame(std::array{later.SerializeAsString()}));
  EXPECT_THAT(open, ThrowsMessage<InputError>(HasSubstr("has format 3")));
}

TEST_F(RecordingFile, ThatCannotBeWrittenIsNamed) {
  const Scenario scenario = one_trial();
  std::filesystem::create_directory(recordings_folder(folder_));
  std::filesystem::create_symlink("/dev/full", path());
  EXPECT_THAT([&] { record(scenario, ticks_of(scenario)); },
              ThrowsMessage<std::system_error>(HasSubstr("trial-0.pb.zst: No space left")));
}

}  // namespace
}  // namespace muster::test
