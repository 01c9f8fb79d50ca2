#include "agent/fire/team/message_format.h"

#include <numeric>

#include "agent/fire/team/squares.h"

namespace muster::fire {
namespace {

constexpr int kTagBits = 16;
/// More would cost time, and say little that matters.
constexpr std::size_t kUsualBytes = 192;
/// From here on a message has room for exact times.
constexpr int kRoomyBits = 8 * 48;
/// Under `radio.capacity`, a fighter leaves room for this many messages in each round.
constexpr std::size_t kNeighbours = 3;
constexpr std::size_t kShortestUseful = 8;
/// A shorter message has no room to give its fires in two forms.
constexpr std::size_t kShortestTwofold = 64;
constexpr int kTooOld = 1000;

int bits_for(std::size_t values) { return static_cast<int>(std::bit_width(values - 1)); }

std::size_t longest_message(const Settings& settings) {
  const std::size_t bytes = settings.count("radio.max_bytes");
  const std::size_t capacity = settings.count("radio.capacity");
  const std::size_t share = capacity / (kNeighbours * settings.count("radio.rounds"));
  return capacity == 0 ? bytes : std::min({bytes, capacity, std::max(share, kShortestUseful)});
}

/// 0 to 62, and one more mark.
Scale exact_up_to(int last) {
  std::vector<int> marks(64);
  std::iota(marks.begin(), marks.end(), 0);
  marks.back() = last;
  return Scale(std::move(marks));
}

}  // namespace

Scale::Scale(std::vector<int> marks) : marks_(std::move(marks)), width_(bits_for(marks_.size())) {
  for (int number = 0; number <= marks_[marks_.size() - 2] + 1; ++number) {
    codes_.push_back(
        static_cast<std::uint8_t>(std::ranges::lower_bound(marks_, number) - marks_.begin()));
  }
}

MessageFormat::MessageFormat(const Settings& settings, const Physics& physics)
    : rounds_(static_cast<int>(settings.integer("radio.rounds"))),
      tag_bits_(settings.flag("fire.mixed_team") ? kTagBits : 0),
      world_view_bytes_(is_tagged() && longest_message(settings) >= kShortestTwofold
                            ? longest_message(settings) / 2
                            : 0),
      room_(8 * static_cast<int>(
                    std::min(longest_message(settings) - world_view_bytes_, kUsualBytes)) -
            tag_bits_),
      is_roomy_(room_ >= kRoomyBits),
      dates_surveys_(physics.spread.adds_fires()),
      x_(bits_for(physics.city.width())),
      y_(bits_for(physics.city.height())),
      cell_bits_(x_.bits + y_.bits),
      slot_(bits_for(settings.count("agents"))),
      intensity_(bits_for(physics.law.levels() + 1)),
      crew_(is_roomy_ ? 4 : 2),
      ages_(is_roomy_ ? exact_up_to(kTooOld) : Scale({0, 1, 2, 3, 5, 8, 14, kTooOld})),
      delays_(is_roomy_          ? exact_up_to(80)
              : cell_bits() <= 8 ? Scale({0, 1, 2, 3, 4, 5, 7, 10})
                                 : Scale({0, 1, 2, 3, 4, 5, 6, 7, 9, 11, 14, 18, 23, 30, 40, 60})),
      survey_ages_(is_roomy_ ? Scale({0, 1, 2, 3, 4, 6, 8, 10, 13, 16, 20, 26, 34, 46, 64, kTooOld})
                             : Scale({2, 8, 24, kTooOld})) {
  const Cell last = Squares::extent(physics.city) - Cell{1, 1};
  const Cell district = Squares::district_of(last);
  district_x_ = bits_for(district.x + 1);
  district_y_ = bits_for(district.y + 1);
  searched_ = 1 + Squares::place_in_district({std::min(last.x, 3), std::min(last.y, 3)});
  stop_bits_ = target_bits() + delays_.bits();
  sighting_bits_ = {cell_bits_ + intensity_.bits,
                    cell_bits_ + intensity_.bits + ages_.bits() + crew_.bits};
}

}  // namespace muster::fire
