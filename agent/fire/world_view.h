#pragma once

#include <boost/container/flat_set.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/bytes.h"
#include "model/fire/physics.h"
#include "model/fire/views.h"
#include "model/percepts.h"
#include "model/random.h"

namespace muster::fire {

/// The latest sighting of one fire. Messages carry it as it is.
struct Report {
  std::uint32_t id = 0;  ///< The index of its cell.
  std::uint32_t tick = 0;
  std::uint16_t intensity = 0;
  std::uint16_t crew = 0;
};

/// What one fighter knows of the fires. The messages of all our fire policies begin with it, so
/// they understand that much of each other.
class WorldView {
 public:
  /// It starts a message, and a list of reports in the order of their ids follows.
  static constexpr std::uint32_t kMark = purpose("fire world view 1");
  /// A message's bytes for the view, beside those of its reports.
  static constexpr std::size_t kOverhead = 8;

  WorldView(const Physics& physics, std::size_t slot) : physics_(physics), slot_(slot) {}

  const std::vector<Report>& reports() const { return reports_.sequence(); }
  const Report* find(std::uint32_t id) const;

  /// Starts a tick. In a crowd, it settles which of the inbox's views `hear` will merge.
  void see(const Percept& percept);
  /// Keeps the fresher reports, and returns a reader of the rest of the message. Nothing if it is
  /// not one of ours.
  std::optional<ByteReader> hear(const Message& message);
  /// Starts a message with at most `quota` reports.
  void tell(std::string& message, std::size_t quota, Cell here, std::uint32_t tick) const;
  /// For a fighter who stands where it would see the fire: whether it did in this tick. If not,
  /// the report was false, and the fire counts as out from now on.
  bool confirm(std::uint32_t id, std::uint32_t tick);

 private:
  struct ById {
    bool operator()(const Report& a, const Report& b) const { return a.id < b.id; }
  };

  /// Adds a blank one if there is none.
  Report& report_of(std::uint32_t id) { return *reports_.insert(Report{.id = id}).first; }
  void merge(std::string_view list, std::uint32_t sent_at);
  bool can_burn(std::uint32_t id) const;

  const Physics& physics_;
  std::size_t slot_;
  boost::container::flat_set<Report, ById, std::vector<Report>> reports_;
  std::size_t stride_ = 1;  ///< It merges the view in one of this many messages,
  std::size_t turn_ = 0;    ///< when this count comes round.
};

/// How many items fit in what `radio.max_bytes` leaves beside `other_bytes`.
std::size_t quota_of(const Settings& settings, std::size_t other_bytes, std::size_t item_bytes);
/// The `warning` of a policy whose messages have `other_bytes` beside their reports.
std::function<std::string(const Settings&)> warn_if_mute(std::string policy,
                                                         std::size_t other_bytes);
/// What to tell the user if the radio does not carry the `least` bytes that report a fire.
std::string mute_warning(std::string_view policy, const Settings& settings, std::size_t least);

}  // namespace muster::fire
