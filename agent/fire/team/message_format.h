#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "agent/fire/team/bits.h"
#include "agent/fire/team/facts.h"
#include "model/fire/physics.h"

namespace muster::fire {

/// The parts of a message, in order. The first three hold at most one item, after a bit that says
/// so. In the others a 1 goes before each item, and a 0 ends the list.
enum class Section : std::uint8_t {
  kRoute,
  kPosition,
  kLeader,
  kOrders,
  kFires,
  kSurveys,
  kClaims,
  kPatches
};
constexpr int kSections = 8;

/// Whole numbers from 0 in a few bits, rounded up to the next of some marks.
class Scale {
 public:
  /// A power of two of them, ascending. The last also stands for all larger numbers.
  explicit Scale(std::vector<int> marks);

  int bits() const { return bits_; }
  std::uint32_t code(int number) const {
    return codes_[std::min<std::size_t>(std::max(number, 0), codes_.size() - 1)];
  }
  int number(std::uint32_t code) const { return marks_[code]; }

 private:
  std::vector<int> marks_;
  std::vector<std::uint8_t> codes_;
  int bits_;
};

/// How facts are written as bits. The widths follow from the city, the team and the room in a
/// message, which every fighter knows. Times are written as ages, and never come out fresher than
/// they were. What is read may be anything, so the reader checks it.
class MessageFormat {
 public:
  MessageFormat(const Settings& settings, const Physics& physics);

  /// In a mixed team, the bytes before the tag that the thesis's fighters can read. Or 0.
  std::size_t world_view_bytes() const { return world_view_bytes_; }
  /// The bits that a message may hold after its tag.
  int room() const { return room_; }
  /// Whether that is enough for exact times, and for where the others are.
  bool is_roomy() const { return is_roomy_; }
  /// Of a message that reports one burning fire.
  std::size_t fewest_bytes() const {
    return (tag_bits_ + static_cast<int>(Section::kFires) + 1 + bits(Sighting{.intensity = 1}) +
            7) /
           8;
  }
  bool is_tagged() const { return tag_bits_ > 0; }
  int tick_of(int stamp) const { return rounds_ == 1 ? stamp : stamp / rounds_; }

  void put_tag(BitWriter& out) const { out.put(is_tagged() ? kTag : 0, tag_bits_); }
  bool get_tag(BitReader& in) const { return in.get(tag_bits_) == (is_tagged() ? kTag : 0); }

  int cell_bits() const { return x_bits_ + y_bits_; }
  void put(BitWriter& out, Cell cell) const { out.put(code(cell), cell_bits()); }
  Cell get_cell(BitReader& in) const { return split(in.get(cell_bits()), x_bits_); }

  int slot_bits() const { return slot_bits_; }
  void put_slot(BitWriter& out, std::uint32_t slot) const { out.put(slot, slot_bits_); }
  std::uint32_t get_slot(BitReader& in) const { return in.get(slot_bits_); }

  int bits(const Route& route) const {
    return 1 + static_cast<int>(route.size) * (target_bits() + delays_.bits() + 1);
  }
  void put(BitWriter& out, const Route& route, int tick) const {
    for (const Stop& stop : route.all()) {
      const std::uint64_t delay = delays_.code(stop.arrival + 1 - tick);
      out.put(1 | code(stop.target) << 1 | delay << (1 + target_bits()),
              1 + target_bits() + delays_.bits());
    }
    out.put(0, 1);
  }
  void get(BitReader& in, Route& route, int tick) const {
    route.size = 0;
    while (in.flag() && route.size < Route::kLongest) {
      const Target target = get_target(in);
      route.add({target, tick - 1 + delays_.number(in.get(delays_.bits()))});
    }
  }

  int bits(const Order& /*order*/) const { return slot_bits_ + ages_.bits() + target_bits(); }
  void put(BitWriter& out, const Order& order, int stamp) const {
    put_slot(out, order.id);
    out.put(ages_.code(stamp - order.stamp), ages_.bits());
    out.put(code(order.target), target_bits());
  }
  Order get_order(BitReader& in, int stamp) const {
    return {get_slot(in), stamp - ages_.number(in.get(ages_.bits())), get_target(in)};
  }

  /// A fire that is out stays out, so it needs no age.
  int bits(const Sighting& fire) const {
    return cell_bits() + intensity_bits_ + (fire.intensity > 0 ? ages_.bits() + crew_bits_ : 0);
  }
  void put(BitWriter& out, const Sighting& fire, int tick) const {
    const std::uint64_t news =
        ages_.code(tick - fire.tick) | std::min(fire.crew, (1 << crew_bits_) - 1) << ages_.bits();
    const std::uint64_t state = fire.intensity | (fire.intensity > 0 ? news : 0) << intensity_bits_;
    out.put(code(fire.cell()) | state << cell_bits(), bits(fire));
  }
  Sighting get_sighting(BitReader& in, int tick) const {
    Sighting fire{Target::fire(get_cell(in)).id};
    fire.intensity = static_cast<int>(in.get(intensity_bits_));
    const int burns = fire.intensity > 0 ? 1 : 0;
    fire.tick = std::max(tick - ages_.number(in.get(burns * ages_.bits())), 0);
    fire.crew = static_cast<int>(in.get(burns * crew_bits_));
    return fire;
  }

  /// Where no fire can start later, once searched is for ever, so a survey needs no ages.
  int survey_bits(std::uint32_t searched) const {
    return district_bits_.x + district_bits_.y + survey_bits_ +
           (dates_surveys_ ? std::popcount(searched) * survey_ages_.bits() : 0);
  }
  void put(BitWriter& out, const Survey& survey, int tick) const;
  void get(BitReader& in, Survey& survey, int tick) const;

  /// Another fighter's claim. Short messages leave out where that one is.
  int bits(const Claim& claim) const {
    return slot_bits_ + ages_.bits() + bits(claim.route) + (is_roomy_ ? 1 + cell_bits() : 0);
  }
  void put(BitWriter& out, const Claim& claim, int stamp) const {
    const std::uint32_t age = ages_.code(stamp - claim.stamp);
    out.put(claim.id | age << slot_bits_, slot_bits_ + ages_.bits());
    put(out, claim.route, tick_of(stamp - ages_.number(age)));
    if (is_roomy_) {
      out.put(claim.cell == kNowhere ? 0 : 1 | code(claim.cell) << 1, 1 + cell_bits());
    }
  }
  void get(BitReader& in, Claim& claim, int stamp) const {
    claim.id = get_slot(in);
    claim.stamp = stamp - ages_.number(in.get(ages_.bits()));
    get(in, claim.route, tick_of(claim.stamp));
    const bool is_placed = is_roomy_ && in.flag();
    const Cell cell = is_roomy_ ? get_cell(in) : kNowhere;
    claim.cell = is_placed ? cell : kNowhere;
  }

  int bits(const Patch& /*patch*/) const { return square_bits() + kPatchBits; }
  void put(BitWriter& out, const Patch& patch) const {
    out.put(patch.square.y << (district_bits_.x + 2) | patch.square.x, square_bits());
    out.put(patch.sites, kPatchBits);
  }
  Patch get_patch(BitReader& in) const {
    return {split(in.get(square_bits()), district_bits_.x + 2), in.get(kPatchBits)};
  }

 private:
  static constexpr std::uint32_t kTag = 0xB5E7;
  static constexpr int kPatchBits = 25;

  static Cell split(std::uint32_t code, int x_bits) {
    return {static_cast<int>(code & ((1U << x_bits) - 1)), static_cast<int>(code >> x_bits)};
  }
  int square_bits() const { return district_bits_.x + district_bits_.y + 4; }
  int target_bits() const { return 1 + cell_bits(); }
  std::uint64_t code(Cell cell) const { return cell.y << x_bits_ | cell.x; }
  std::uint64_t code(Target target) const {
    return code(target.place()) << 1 | (target.is_fire() ? 0 : 1);
  }
  Target get_target(BitReader& in) const {
    const std::uint32_t code = in.get(target_bits());
    return {Target::fire(split(code >> 1, x_bits_)).id | (code & 1) * Target::kSquare};
  }

  int rounds_;
  int tag_bits_;
  std::size_t world_view_bytes_;
  int room_;
  bool is_roomy_;
  bool dates_surveys_;
  int x_bits_;
  int y_bits_;
  int slot_bits_;
  int intensity_bits_;
  int crew_bits_;
  Cell district_bits_;
  int survey_bits_;
  Scale ages_;
  Scale delays_;
  Scale survey_ages_;
};

}  // namespace muster::fire
