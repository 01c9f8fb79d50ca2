#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "agent/fire/team/knowledge.h"

namespace muster::fire {

/// Whom a message is for, and what it should hold beside the news.
struct Audience {
  Cell place;                    ///< What is near it comes first.
  std::uint32_t slot = kNobody;  ///< Of an addressee.
  int news_since = kLongAgo;     ///< It leaves out what it knew before this tick, and all claims.
  int orders_since =
      std::numeric_limits<int>::max();  ///< It passes on the orders with this stamp or a later one.
};

/// Writes the messages of a team. If not all fits, it says what is most worth saying: what is new,
/// near and unattended. Chance plays a part, so that neighbours say different things and all news
/// gets round.
class Briefing {
 public:
  explicit Briefing(const TeamModel& model);

  /// Returns whether all that is known fitted.
  bool write(const Knowledge& known, const Audience& audience, std::string& message);

 private:
  struct Item {
    Section section;
    bool is_chosen = true;
    std::uint16_t bits = 0;
    std::uint32_t place = 0;  ///< In its table.
    int rank = 0;
    int next = -1;  ///< The next item of the same rank.
  };

  int list(const Knowledge& known, const Audience& audience);
  int rank(const Knowledge& known, const Audience& audience, const Item& item) const;
  void choose(const Knowledge& known, const Audience& audience, int room);
  void drop_unchosen();
  void put_world_view(const Knowledge& known, std::string& message) const;
  void put(BitWriter& out, const Knowledge& known, const Item& item) const;

  const TeamModel& model_;
  const MessageFormat& format_;
  int rank_per_cell_;  ///< In 256ths.
  std::vector<Item> buffer_;
  std::span<Item> items_;  ///< The part of the buffer that is in use.
  std::vector<Patch> patches_;
};

}  // namespace muster::fire
