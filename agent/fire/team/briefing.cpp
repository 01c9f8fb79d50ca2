#include "agent/fire/team/briefing.h"

#include <algorithm>
#include <array>

#include "agent/fire/world_view.h"

namespace muster::fire {
namespace {

// An item's rank is the sum of that of its kind, of its distance and age, and of a random part.
// The lowest is said first.
constexpr int kRanks = 128;
constexpr int kRouteRank = 4;
constexpr int kPositionRank = 10;
constexpr int kLeaderRank = 14;
constexpr int kOrderRank = 8;
constexpr int kRelayedOrderRank = 16;
constexpr int kBurningRank = 12;
constexpr int kAttendedRank = 4;
constexpr int kOutRank = 11;
constexpr int kSurveyRank = 19;
constexpr int kClaimRank = 26;
constexpr int kClaimInCrowdRank = 14;
constexpr int kPatchRank = 36;
constexpr int kRankPerReach = 8;
constexpr int kRandomRanks = 18;
/// In horizons. An older claim is remembered for a while, but not passed on.
constexpr double kOldestClaim = 1.5;

bool is_list(Section section) { return section > Section::kLeader; }

/// The bits that say which sections are empty or over, if this one is the last with an item.
int framing(Section last) { return static_cast<int>(last) + (is_list(last) ? 0 : 1); }

}  // namespace

Briefing::Briefing(const TeamModel& model)
    : model_(model), format_(model.format), rank_per_cell_((kRankPerReach << 8) / model.reach) {}

[[gnu::flatten]] bool Briefing::write(const Knowledge& known, const Audience& audience,
                                      std::string& message) {
  const int room =
      known.is_fighter() ? std::min(format_.room(), 8 * known.habits().bytes_said) : format_.room();
  const bool all_fits = list(known, audience) + kSections <= room;
  if (!all_fits) {
    choose(known, audience, room);
    drop_unchosen();
  }
  BitWriter::Buffer buffer;
  BitWriter out(buffer);
  format_.put_tag(out);
  int section = 0;
  for (const Item& item : items_) {
    const int skipped = static_cast<int>(item.section) - section;
    out.put(1U << skipped, skipped + 1);
    put(out, known, item);
    section += skipped + (is_list(item.section) ? 0 : 1);
  }
  message.clear();
  if (format_.world_view_bytes() > 0) {
    put_world_view(known, message);
  }
  message += items_.empty() ? std::string_view() : out.bytes();
  return all_fits;
}

/// For the thesis's fighters in a mixed team: the chosen fires again, in their longer form.
void Briefing::put_world_view(const Knowledge& known, std::string& message) const {
  std::vector<Report> reports;
  for (const Item& item : items_) {
    if (item.section == Section::kFires) {
      const Sighting& fire = known.fires().begin()[item.place];
      reports.push_back(
          {model_.physics.city.index(fire.cell()),
           static_cast<std::uint32_t>(fire.intensity > 0 ? std::max(fire.tick, 0) : fire.learnt_at),
           static_cast<std::uint16_t>(fire.intensity), static_cast<std::uint16_t>(fire.crew)});
    }
  }
  const std::size_t most = (format_.world_view_bytes() - WorldView::kOverhead) / sizeof(Report);
  const auto place = [&](const Report& report) { return model_.physics.city.cell(report.id); };
  std::ranges::sort(reports, {}, [&](const Report& report) {
    return std::pair(manhattan(known.here(), place(report)), report.id);
  });
  reports.resize(std::min(reports.size(), most));
  std::ranges::sort(reports, {}, &Report::id);
  muster::put(message, WorldView::kMark);
  put_all(message, reports);
}

/// Lists all that could be said, in the order of the sections, and returns its bits.
int Briefing::list(const Knowledge& known, const Audience& audience) {
  const std::size_t most = 3 + known.orders().size() + known.fires().size() +
                           known.claims().size() + known.search().districts().size() +
                           SearchMap::kMostPartlySeen;
  buffer_.resize(std::max(buffer_.size(), most));
  Item* next = buffer_.data();
  int total = 0;
  const auto add = [&](Section section, int bits, std::uint32_t place = 0) {
    bits += is_list(section) ? 1 : 0;
    *next++ = {section, true, static_cast<std::uint16_t>(bits), place};
    total += bits;
  };
  const Claim& own = known.own();
  if (known.is_fighter()) {
    add(Section::kRoute, format_.bits(own.route));
    add(Section::kPosition, format_.cell_bits());
  }
  if (own.leader != kNobody) {
    add(Section::kLeader, format_.slot_bits());
  }
  for (std::uint32_t place = 0; const Order& order : known.orders()) {
    if (order.stamp >= audience.orders_since && order.id != own.id) {
      add(Section::kOrders, format_.bits(order), place);
    }
    ++place;
  }
  for (std::uint32_t place = 0; const Sighting& fire : known.fires()) {
    if (std::max(fire.tick, fire.learnt_at) >= audience.news_since) {
      add(Section::kFires, format_.bits(fire), place);
    }
    ++place;
  }
  for (std::uint32_t place = 0; const SearchMap::District& district : known.search().districts()) {
    if (district.searched != 0 && district.changed_at >= audience.news_since &&
        known.minds(district.place())) {
      add(Section::kSurveys, format_.survey_bits(district.searched), place);
    }
    ++place;
  }
  if (audience.news_since > kLongAgo) {
    items_ = {buffer_.data(), next};
    return total;
  }
  const int oldest_claim =
      known.stamp() - static_cast<int>(kOldestClaim * model_.horizon) * model_.rounds;
  for (std::uint32_t place = 0; const Claim& claim : known.claims()) {
    if (claim.route.size > 0 && claim.id != audience.slot && claim.stamp >= oldest_claim) {
      add(Section::kClaims, format_.bits(claim), place);
    }
    ++place;
  }
  patches_.clear();
  known.search().partly_seen(patches_);
  for (std::uint32_t place = 0; const Patch& patch : patches_) {
    add(Section::kPatches, format_.bits(patch), place++);
  }
  items_ = {buffer_.data(), next};
  return total;
}

int Briefing::rank(const Knowledge& known, const Audience& audience, const Item& item) const {
  const auto far = [&](int cells) { return std::min(cells * rank_per_cell_ >> 8, kRanks / 2); };
  const auto since = [&](int tick, int most) { return std::min(known.tick() - tick, most); };
  switch (item.section) {
    case Section::kRoute:
      return kRouteRank;
    case Section::kPosition:
      return kPositionRank;
    case Section::kLeader:
      return kLeaderRank;
    case Section::kOrders: {
      const Order& order = known.orders().begin()[item.place];
      return order.id == audience.slot
                 ? 0
                 : kOrderRank + far(Knowledge::distance(audience.place, order.target)) +
                       (order.sender == known.own().id && audience.slot == kNobody
                            ? 0
                            : kRelayedOrderRank);
    }
    case Section::kFires: {
      const Sighting& fire = known.fires().begin()[item.place];
      const int burning = kBurningRank + 2 * since(fire.learnt_at, 6) + since(fire.tick, 12) +
                          (fire.crew > 0 ? kAttendedRank : 0);
      return far(manhattan(audience.place, fire.cell())) +
             (fire.intensity > 0 ? burning : kOutRank + 2 * since(fire.learnt_at, 24));
    }
    case Section::kSurveys: {
      const SearchMap::District& district = known.search().districts().begin()[item.place];
      const Cell middle = Squares::corner(Squares::square_at(district.place(), 10));
      return kSurveyRank + since(district.changed_at, 12) +
             far(std::max(manhattan(audience.place, middle) - 20, 0));
    }
    case Section::kClaims: {
      const Claim& claim = known.claims().begin()[item.place];
      const int kind = known.is_in_crowd() && format_.is_roomy() ? kClaimInCrowdRank : kClaimRank;
      return kind + far(Knowledge::distance(audience.place, claim.route.target())) +
             2 * since(format_.tick_of(claim.stamp), 12);
    }
    case Section::kPatches:
      break;
  }
  return kPatchRank + far(manhattan(audience.place, Squares::centre(patches_[item.place].square)));
}

/// Takes the items by rank, and each that still fits.
void Briefing::choose(const Knowledge& known, const Audience& audience, int room) {
  std::array<int, kRanks> first;
  first.fill(-1);
  std::array<int, kRanks> bits{};
  // A linear congruential sequence is random enough to shuffle ranks, and costs nothing.
  std::uint64_t noise = (std::uint64_t{known.own().id + audience.slot} << 32 | known.stamp()) *
                        std::uint64_t{0x9E3779B97F4A7C15};
  for (int place = static_cast<int>(items_.size()) - 1; place >= 0; --place) {
    Item& item = items_[place];
    noise = (noise ^ noise >> 29) * 6364136223846793005U + 1442695040888963407U;
    const int random = static_cast<int>((noise >> 48) * kRandomRanks >> 16);
    item.rank = std::min(rank(known, audience, item) + random, kRanks - 1);
    item.next = std::exchange(first[item.rank], place);
    bits[item.rank] += item.bits;
  }

  // The first ranks fit whole, so only the items after those need to be tried one by one.
  int left = room;
  int rank = 0;
  for (; rank < kRanks && bits[rank] + kSections + format_.cell_bits() <= left; ++rank) {
    left -= bits[rank];
  }
  int framed = 0;
  int smallest = room + 1;
  for (Item& item : items_) {
    item.is_chosen = item.rank < rank;
    framed = std::max(framed, item.is_chosen * framing(item.section));
    smallest = std::min(smallest, item.bits + item.is_chosen * room);
  }
  left -= framed;
  for (; rank < kRanks && left >= smallest && left > format_.cell_bits() / 2; ++rank) {
    for (int place = first[rank]; place >= 0; place = items_[place].next) {
      Item& item = items_[place];
      const int more_framing = std::max(framing(item.section) - framed, 0);
      if (item.bits + more_framing <= left) {
        item.is_chosen = true;
        left -= item.bits + more_framing;
        framed += more_framing;
      }
    }
  }
}

void Briefing::drop_unchosen() {
  std::size_t kept = 0;
  for (const Item item : items_) {
    items_[kept] = item;
    kept += item.is_chosen ? 1 : 0;
  }
  items_ = items_.first(kept);
}

void Briefing::put(BitWriter& out, const Knowledge& known, const Item& item) const {
  switch (item.section) {
    case Section::kRoute:
      return format_.put(out, known.own().route, known.tick());
    case Section::kPosition:
      return format_.put(out, known.own().cell);
    case Section::kLeader:
      return format_.put_slot(out, known.own().leader);
    case Section::kOrders:
      return format_.put(out, known.orders().begin()[item.place], known.stamp());
    case Section::kFires:
      return format_.put(out, known.fires().begin()[item.place], known.tick());
    case Section::kSurveys: {
      const SearchMap::District& district = known.search().districts().begin()[item.place];
      Survey survey{district.place(), district.searched};
      if (model_.physics.spread.adds_fires()) {
        district.describe(survey);
      }
      return format_.put(out, survey, known.tick());
    }
    case Section::kClaims:
      return format_.put(out, known.claims().begin()[item.place], known.stamp());
    case Section::kPatches:
      return format_.put(out, patches_[item.place]);
  }
}

}  // namespace muster::fire
