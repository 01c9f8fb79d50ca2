#include <algorithm>

#include "agent/fire/policies.h"
#include "agent/fire/scout.h"

namespace muster::fire {
namespace {

constexpr std::uint32_t kMark = purpose("hierarchy 1");
/// A fighter with nothing to say still speaks this often, to show that it is there.
constexpr std::uint32_t kHeartbeat = 3;
constexpr std::size_t kLargestGroup = 32;

/// What follows the intelligence in a message. A list of orders ends it.
struct Status {
  std::uint32_t mark = kMark;
  std::uint32_t leader = 0;
};

struct Order {
  std::uint32_t slot = 0;
  Aim aim = kNoAim;
};

/// A fighter follows the lowest-numbered leader that it hears, if that number is below its own,
/// and otherwise leads. So groups merge when leaders meet, and split or replace a dead leader when
/// its heartbeat stops.
class Hierarchy : public Mind {
 public:
  Hierarchy(const ScoutPlan& plan, const Identity& who)
      : plan_(plan), slot_(who.slot), scout_(plan, who) {}

  void act(const Percept& percept, Reply reply) override {
    tick_ = percept.tick;
    scout_.see(percept);
    for (const Message& message : percept.inbox) {
      listen(message);
    }
    contacts_.erase_if([&](const Contact& other) { return other.heard_at + kHeartbeat <= tick_; });

    const std::uint32_t leader = elect();
    joined_at_ = leader == said_.leader ? joined_at_ : tick_;
    std::vector<Order> orders;
    const Aim before = scout_.claim().aim;
    Aim next = before;
    if (!scout_.stands_firm()) {
      next = leader == slot_ ? lead(orders) : follow(leader);
    }
    aim(reply.action, scout_.here(), scout_.pursue(next));

    const Status status{kMark, leader};
    const bool has_news =
        leader != said_.leader || next != before || known_.findings() != findings_said_;
    if (has_news || !orders.empty() || tick_ >= next_heartbeat_) {
      speak(status, std::move(orders), reply.message);
    }
  }

 private:
  struct Contact {
    std::uint32_t id = 0;
    std::uint32_t heard_at = 0;
    Status status;
    Aim order = kNoAim;  ///< For this fighter.
  };

  void listen(const Message& message) {
    std::optional<ByteReader> rest = known_.hear(message);
    const Status status = rest ? rest->get<Status>() : Status{.mark = 0};
    if (status.mark != kMark) {
      return;
    }
    Contact& contact = contacts_[message.sender] = {message.sender, tick_, status};
    for (const Order& order : rest->get_all<Order>()) {
      contact.order = order.slot == slot_ ? order.aim : contact.order;
    }
  }

  std::uint32_t elect() const {
    const auto lowest = std::ranges::find_if(
        contacts_.items(), [](const Contact& other) { return other.status.leader == other.id; });
    return lowest == contacts_.items().end() ? slot_ : std::min(lowest->id, slot_);
  }

  /// A follower keeps to its last order. It chooses for itself when that is done, and until a new
  /// leader has had the time to hear of it and answer.
  Aim follow(std::uint32_t leader) {
    const Aim order = std::exchange(contacts_[leader].order, kNoAim);
    if (known_.is_open(order)) {
      return order;
    }
    const bool is_led = tick_ >= joined_at_ + 2 * plan_.lag;
    return is_led && known_.is_open(scout_.claim().aim) ? scout_.claim().aim : scout_.choose();
  }

  /// Assigns the group as the dispatcher would, on what the leader knows. Returns its own aim, and
  /// an order for each follower who should change course.
  Aim lead(std::vector<Order>& orders) {
    std::vector<Claim> group{scout_.claim()};
    for (const Contact& other : contacts_.items()) {
      const Claim* claim = known_.claim_of(other.id);
      if (claim != nullptr && other.status.leader == slot_ && group.size() < kLargestGroup) {
        group.push_back(*claim);
      }
    }
    if (group.size() == 1) {
      return scout_.choose();
    }
    const std::vector<Aim> aims = scout_.assign(group, plan_.lag);
    for (std::size_t member = 1; member < group.size(); ++member) {
      if (aims[member] != kNoAim && aims[member] != group[member].aim) {
        orders.push_back({group[member].id, aims[member]});
      }
    }
    return aims[0];
  }

  void speak(const Status& status, std::vector<Order> orders, std::string& message) {
    known_.tell(message);
    put(message, status);
    const std::size_t used = std::min(message.size() + sizeof(std::uint32_t), plan_.max_bytes);
    orders.resize(std::min(orders.size(), (plan_.max_bytes - used) / sizeof(Order)));
    put_all(message, orders);
    said_ = status;
    findings_said_ = known_.findings();
    next_heartbeat_ = tick_ + kHeartbeat;
  }

  const ScoutPlan& plan_;
  std::uint32_t slot_;
  Scout scout_;
  Intelligence& known_ = scout_.intelligence();
  SortedTable<Contact> contacts_;
  std::uint32_t tick_ = 0;
  std::uint32_t joined_at_ = 0;

  Status said_;
  std::size_t findings_said_ = 0;
  std::uint32_t next_heartbeat_ = 0;
};

}  // namespace

PolicySpec hierarchy_policy() {
  return {.domain = "fire",
          .name = "hierarchy",
          .help = "Walking fighters in contact choose a leader, who assigns them",
          .keys = {StreetPlan::horizon_key()},
          .defaults = {{"fire.setting", "walking"}},
          .check = requires_walking("hierarchy"),
          .build = build_minds<Hierarchy, ScoutPlan>};
}

}  // namespace muster::fire
