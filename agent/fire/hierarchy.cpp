#include <fmt/format.h>

#include <algorithm>

#include "agent/fire/policies.h"
#include "agent/fire/team/firefighter.h"
#include "agent/fire/team/team_policy.h"

namespace muster::fire {
namespace {

/// A fighter with nothing to say still speaks this often, in ticks, to show that it is there.
constexpr int kHeartbeat = 3;

/// A fighter follows the lowest-numbered leader that it hears, if that number is below its own,
/// and otherwise leads. So groups merge when leaders meet, and split or replace a dead leader when
/// its heartbeat stops. Scouts form groups of their own.
class Hierarchy : public Firefighter {
 public:
  using Firefighter::Firefighter;

 private:
  void choose() override {
    Claim& own = known_.own();
    const std::uint32_t leader = elect();
    const bool has_new_leader = std::exchange(own.leader, leader) != leader;
    joined_at_ = has_new_leader ? known_.stamp() : joined_at_;
    if (own.leader != own.id) {
      follow();
    } else if (should_plan() || has_new_leader) {
      lead();
    }
  }

  bool is_in_contact(const Claim& other) const {
    return other.heard_at > known_.mail_stamp() - kHeartbeat * model_.rounds &&
           model_.physics.is_scout(other.id) == model_.physics.is_scout(known_.own().id);
  }

  std::uint32_t elect() const {
    std::uint32_t leader = known_.own().id;
    for (const Claim& other : known_.claims()) {
      leader =
          other.leader == other.id && is_in_contact(other) ? std::min(leader, other.id) : leader;
    }
    return leader;
  }

  /// A follower keeps to its last order. It chooses for itself when that is done, and until a new
  /// leader has had the time to hear of it and answer.
  void follow() {
    const Claim& own = known_.own();
    const Order* order = known_.orders().find(own.id);
    const int round_trip = 2 * (known_.stamp() - known_.mail_stamp());
    if (order != nullptr && order->sender == own.leader && order->stamp == known_.mail_stamp() &&
        can_take(order->target)) {
      take(order->target);
    } else if (known_.stamp() < joined_at_ + round_trip || !known_.is_open(target()) ||
               !model_.format.is_roomy()) {
      if (should_plan()) {
        take(plan_with_neighbours());
      }
    }
  }

  /// Assigns its group as the dispatcher would, on what it knows, and gives an order to each
  /// follower who should change course.
  void lead() {
    const Claim& own = known_.own();
    std::array<const Claim*, Tasks::kLargestGroup> group{&own};
    std::size_t size = 1;
    for (const Claim& other : known_.claims()) {
      if (other.leader == own.id && is_in_contact(other) && other.cell != kNowhere &&
          size < group.size()) {
        group[size++] = &other;
      }
    }
    if (size == 1) {
      take(plan_with_neighbours());
      return;
    }
    const std::span members(group.data(), size);
    tasks().list(known_, members);
    const std::span<const Target> targets = tasks().assign(known_, members, known_.order_lag());
    for (std::size_t member = 1; member < size; ++member) {
      if (targets[member] && targets[member] != group[member]->route.target()) {
        known_.give({group[member]->id, known_.stamp(), targets[member], own.id});
        ordered_at_ = known_.stamp();
      }
    }
    take(targets.front());
  }

  void speak(const Reply& reply) override {
    const Said now{known_.own().leader, target(), known_.findings()};
    if (now != said_ || ordered_at_ == known_.stamp() || known_.tick() >= said_at_ + kHeartbeat ||
        !said_all_) {
      said_all_ = broadcast(reply, known_.stamp()) || model_.format.is_roomy();
      said_ = now;
      said_at_ = known_.tick();
    }
  }

  std::string reason() const override {
    const Claim& own = known_.own();
    return own.leader == own.id ? "leads" : fmt::format("follows fighter_{}", own.leader);
  }

  struct Said {
    std::uint32_t leader = kNobody;
    Target target;
    int findings = 0;

    bool operator==(const Said&) const = default;
  };

  int joined_at_ = 0;
  int ordered_at_ = kLongAgo;
  Said said_;
  int said_at_ = kLongAgo;
  bool said_all_ = true;
};

}  // namespace

PolicySpec hierarchy_policy() {
  return team_policy<Hierarchy>(
      "hierarchy", "Walking fighters in contact choose a leader, who assigns them", kClaimsTuning);
}

}  // namespace muster::fire
