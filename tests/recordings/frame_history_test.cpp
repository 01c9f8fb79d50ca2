#include "viewer/frame_history.h"

#include <gtest/gtest.h>

namespace muster::test {
namespace {

TEST(FrameHistory, ForgetsTheOldestFramesAndServesTheRestInPortions) {
  FrameHistory history(7);
  for (const char* frame : {"aa", "bb", "cc", "dd", "ee"}) {
    history.add(frame);
  }
  std::string bytes;
  EXPECT_EQ(history.read(0, 3, bytes), 4);
  EXPECT_EQ(bytes, "ccdd");
  EXPECT_EQ(history.read(4, 100, bytes), history.end());
  EXPECT_EQ(bytes, "ccddee");

  history.add("larger than the bound");
  bytes.clear();
  history.read(0, 1, bytes);
  EXPECT_EQ(bytes, "larger than the bound");
}

}  // namespace
}  // namespace muster::test
