#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "model/domain.h"
#include "model/trial.h"
#include "results/recordings/header.h"

namespace muster {

/// Turns the ticks of one trial into the frames that viewer/replay/frame.js reads. A frame holds
/// all that the page shows of its tick, so a page may start at any one.
class FrameEncoder {
 public:
  /// Both must outlive it.
  FrameEncoder(const RecordingHeader& header, const Scenery& scenery)
      : header_(header), scenery_(scenery) {}

  /// The tick's frame, and after the last tick one more for the world as it ends. Throws
  /// InputError if the record is not the next tick of a team like the header's.
  std::string encode(const TickRecord& record);
  /// For a tick that is not shown, whose messages still count in the later totals.
  void skip(const TickRecord& record);

 private:
  struct Settled;

  Settled settle(const TickRecord& record);
  std::string frame(const TickRecord& record, const Settled& settled, bool end) const;
  Rows<float> views(const TickRecord& record) const;

  const RecordingHeader& header_;
  const Scenery& scenery_;
  std::uint32_t next_tick_ = 0;
  std::array<std::uint64_t, kFateNames.size()> totals_{};
};

/// Appends JSON in the way that a frame holds it.
void put_json(std::string& bytes, const Value& value);

}  // namespace muster
