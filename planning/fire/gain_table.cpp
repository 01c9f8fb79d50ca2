#include "planning/fire/gain_table.h"

namespace muster::fire {
namespace {

constexpr std::size_t kMostRows = 1 << 17;
constexpr int kLargestCrew = 12;
// The lengths of time that a history tells apart.
constexpr std::array kIdleSteps{0, 2, 5, 10};
constexpr std::array kFoughtSteps{0, 2, 4, 7, 11, 17, 26, 40};

int rounded_down(const auto& lengths, int steps) {
  int place = 0;
  for (const int length : lengths) {
    place += length <= steps ? 1 : 0;
  }
  return std::max(place - 1, 0);
}

}  // namespace

FireHistory::FireHistory(int intensity, int idle, int fought, int crew) {
  const int length = rounded_down(kFoughtSteps, fought + 1);
  const int helpers = length == 0 ? 0 : std::clamp(crew - 1, 0, 3);
  code_ = static_cast<std::uint16_t>(intensity << 7 | rounded_down(kIdleSteps, idle) << 5 |
                                     length << 2 | helpers);
}

Belief FireHistory::belief(const Forecast& forecast) const {
  const int intensity = code_ >> 7;
  Belief belief = forecast.certain(intensity);
  if (intensity == kUnseen) {
    std::ranges::fill(belief, 1 / static_cast<double>(belief.size() - 1));
    belief[0] = 0;
  }
  for (int step = 0; step < kIdleSteps[code_ >> 5 & 3]; ++step) {
    forecast.advance(belief, 0);
  }
  for (int step = 0; step < kFoughtSteps[code_ >> 2 & 7]; ++step) {
    forecast.advance(belief, 1 + (code_ & 3));
  }
  return belief;
}

GainTable::GainTable(const Forecast& forecast)
    : forecast_(forecast),
      full_crew_(std::min(static_cast<int>(forecast.full_crew()), kLargestCrew)) {}

const Gains& GainTable::compute(std::uint64_t id, FireHistory fire, Arrivals others) {
  std::vector<int> steps;
  steps.reserve(others.count());
  for (int period = 0; period < Arrivals::kPeriods; ++period) {
    steps.insert(steps.end(), others.count_in(period), Arrivals::kStep[period]);
  }
  std::array<double, Arrivals::kStep.back() + 1> by_step{};
  forecast_.gains(fire.belief(forecast_), steps, by_step, 1 / forecast_.discount());
  Row row{id};
  for (int period = 0, earlier = 0; period < Arrivals::kPeriods; ++period) {
    const double saved = std::max(by_step[Arrivals::kStep[period]], 0.0);
    row.gains[period] = earlier < full_crew_ ? static_cast<float>(saved) : -1;
    earlier += others.count_in(period);
  }
  if (rows_.size() == kMostRows) {
    rows_ = IdTable<Row>();
  }
  return rows_.add(row).gains;
}

}  // namespace muster::fire
