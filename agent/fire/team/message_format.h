#pragma once

#include <array>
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

  int bits() const { return width_.bits; }
  std::uint32_t code(int number) const {
    return codes_[std::min<std::size_t>(std::max(number, 0), codes_.size() - 1)];
  }
  int number(std::uint32_t code) const { return marks_[code]; }
  int take(Fields& fields) const { return number(fields.take(width_)); }

 private:
  std::vector<int> marks_;
  std::vector<std::uint8_t> codes_;
  Width width_;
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
  bool get_tag(BitReader& in) const { return !is_tagged() || in.get(tag_bits_) == kTag; }

  int cell_bits() const { return cell_bits_; }
  void put(BitWriter& out, Cell cell) const { out.put(code(cell), cell_bits_); }
  Cell get_cell(BitReader& in) const {
    Fields fields = in.fields(cell_bits_);
    return take_cell(fields);
  }

  int slot_bits() const { return slot_.bits; }
  void put_slot(BitWriter& out, std::uint32_t slot) const { out.put(slot, slot_.bits); }
  std::uint32_t get_slot(BitReader& in) const { return in.get(slot_); }

  int bits(const Route& route) const { return 1 + static_cast<int>(route.size) * (1 + stop_bits_); }
  void put(BitWriter& out, const Route& route, int tick) const {
    for (const Stop& stop : route.all()) {
      const std::uint64_t delay = delays_.code(stop.arrival + 1 - tick);
      out.put(1 | code(stop.target) << 1 | delay << (1 + target_bits()), 1 + stop_bits_);
    }
    out.put(0, 1);
  }
  void get(BitReader& in, Route& route, int tick) const {
    route.size = 0;
    while (in.flag() && route.size < Route::kLongest) {
      Fields fields = in.fields(stop_bits_);
      const Target target = take_target(fields);
      route.add({target, tick - 1 + delays_.take(fields)});
    }
  }

  int bits(const Order& /*order*/) const { return slot_.bits + ages_.bits() + target_bits(); }
  void put(BitWriter& out, const Order& order, int stamp) const {
    put_slot(out, order.id);
    out.put(ages_.code(stamp - order.stamp), ages_.bits());
    out.put(code(order.target), target_bits());
  }
  Order get_order(BitReader& in, int stamp) const {
    Fields fields = in.fields(bits(Order()));
    return {fields.take(slot_), stamp - ages_.take(fields), take_target(fields)};
  }

  /// A fire that is out stays out, so it needs no age.
  int bits(const Sighting& fire) const { return sighting_bits_[fire.intensity > 0 ? 1 : 0]; }
  void put(BitWriter& out, const Sighting& fire, int tick) const {
    const std::uint64_t news = ages_.code(tick - fire.tick) |
                               std::min<std::uint32_t>(fire.crew, crew_.mask) << ages_.bits();
    const std::uint64_t state = fire.intensity | (fire.intensity > 0 ? news : 0) << intensity_.bits;
    out.put(code(fire.cell()) | state << cell_bits_, bits(fire));
  }
  Sighting get_sighting(BitReader& in, int tick) const {
    Fields fields = in.peek();
    Sighting fire{Target::fire(take_cell(fields)).id};
    fire.intensity = static_cast<int>(fields.take(intensity_));
    const int burns = fire.intensity > 0 ? 1 : 0;
    fire.tick = std::max(tick - burns * ages_.take(fields), 0);
    fire.crew = burns * static_cast<int>(fields.take(crew_));
    in.skip(bits(fire));
    return fire;
  }

  /// Where no fire can start later, once searched is for ever, so a survey needs no ages.
  int survey_bits(std::uint32_t searched) const {
    return district_x_.bits + district_y_.bits + searched_.bits +
           (dates_surveys_ ? std::popcount(searched) * survey_ages_.bits() : 0);
  }
  void put(BitWriter& out, const Survey& survey, int tick) const {
    out.put((survey.searched << district_y_.bits | survey.district.y) << district_x_.bits |
                survey.district.x,
            survey_bits(0));
    for (std::uint32_t left = dates_surveys_ ? survey.searched : 0; left != 0; left &= left - 1) {
      out.put(survey_ages_.code(tick - survey.ticks[std::countr_zero(left)]), survey_ages_.bits());
    }
  }
  void get(BitReader& in, Survey& survey, int tick) const {
    Fields fields = in.fields(survey_bits(0));
    survey.district = take_cell(fields, district_x_, district_y_);
    survey.searched = fields.take(searched_);
    for (std::uint32_t left = dates_surveys_ ? survey.searched : 0; left != 0; left &= left - 1) {
      fields = in.fields(survey_ages_.bits());
      survey.ticks[std::countr_zero(left)] = std::max(tick - survey_ages_.take(fields), 0);
    }
  }

  /// Another fighter's claim. Short messages leave out where that one is.
  int bits(const Claim& claim) const {
    return slot_.bits + ages_.bits() + bits(claim.route) + (is_roomy_ ? 1 + cell_bits_ : 0);
  }
  void put(BitWriter& out, const Claim& claim, int stamp) const {
    const std::uint32_t age = ages_.code(stamp - claim.stamp);
    out.put(claim.id | age << slot_.bits, slot_.bits + ages_.bits());
    put(out, claim.route, tick_of(stamp - ages_.number(age)));
    if (is_roomy_) {
      out.put(claim.cell == kNowhere ? 0 : 1 | code(claim.cell) << 1, 1 + cell_bits_);
    }
  }
  void get(BitReader& in, Claim& claim, int stamp) const {
    Fields fields = in.fields(slot_.bits + ages_.bits());
    claim.id = fields.take(slot_);
    claim.stamp = stamp - ages_.take(fields);
    get(in, claim.route, tick_of(claim.stamp));
    fields = is_roomy_ ? in.fields(1 + cell_bits_) : Fields(0);
    claim.cell = fields.take(1) != 0 ? take_cell(fields) : kNowhere;
  }

  int bits(const Patch& /*patch*/) const { return square_bits() + kPatchBits; }
  void put(BitWriter& out, const Patch& patch) const {
    out.put(patch.square.y << (district_x_.bits + 2) | patch.square.x, square_bits());
    out.put(patch.sites, kPatchBits);
  }
  Patch get_patch(BitReader& in) const {
    Fields fields = in.fields(bits(Patch()));
    return {take_cell(fields, district_x_.bits + 2, district_y_.bits + 2), fields.take(kPatchBits)};
  }

 private:
  static constexpr std::uint32_t kTag = 0xB5E7;
  static constexpr int kPatchBits = 25;

  static Cell take_cell(Fields& fields, Width x, Width y) {
    return {static_cast<int>(fields.take(x)), static_cast<int>(fields.take(y))};
  }
  Cell take_cell(Fields& fields) const { return take_cell(fields, x_, y_); }
  Target take_target(Fields& fields) const {
    const std::uint32_t kind = fields.take(1) * Target::kSquare;
    return {Target::fire(take_cell(fields)).id | kind};
  }
  int square_bits() const { return district_x_.bits + district_y_.bits + 4; }
  int target_bits() const { return 1 + cell_bits_; }
  std::uint64_t code(Cell cell) const { return cell.y << x_.bits | cell.x; }
  std::uint64_t code(Target target) const {
    return code(target.place()) << 1 | (target.is_fire() ? 0 : 1);
  }

  int rounds_;
  int tag_bits_;
  std::size_t world_view_bytes_;
  int room_;
  bool is_roomy_;
  bool dates_surveys_;
  Width x_;
  Width y_;
  int cell_bits_;
  Width slot_;
  Width intensity_;
  Width crew_;
  Width district_x_;
  Width district_y_;
  Width searched_;
  Scale ages_;
  Scale delays_;
  Scale survey_ages_;
  int stop_bits_;
  std::array<int, 2> sighting_bits_;  ///< Of a fire that is out, and of one that burns.
};

}  // namespace muster::fire
