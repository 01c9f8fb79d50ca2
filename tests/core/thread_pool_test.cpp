#include "base/thread_pool.h"

#include <gmock/gmock.h>

#include <latch>
#include <stdexcept>
#include <vector>

namespace muster {
namespace {

class ThreadPoolTest : public testing::TestWithParam<ThreadPool::Order> {};

TEST_P(ThreadPoolTest, EachIndexRunsOnceInEveryCall) {
  ThreadPool pool(3, GetParam());
  for (std::size_t count = 0; count < 100; ++count) {
    std::vector<int> calls(count);
    pool.run(count, [&](std::size_t index) { ++calls[index]; });
    EXPECT_THAT(calls, testing::Each(1));
  }
}

TEST_P(ThreadPoolTest, AllThreadsWorkAtOnceEvenAfterAnException) {
  ThreadPool pool(4, GetParam());
  EXPECT_THROW(pool.run(9, [](std::size_t) { throw std::range_error("bad"); }), std::range_error);
  std::latch together(4);
  pool.run(4, [&](std::size_t) { together.arrive_and_wait(); });
  EXPECT_TRUE(together.try_wait());
}

INSTANTIATE_TEST_SUITE_P(Orders, ThreadPoolTest,
                         testing::Values(ThreadPool::Order::kLowestFirst,
                                         ThreadPool::Order::kSameThread));

}  // namespace
}  // namespace muster
