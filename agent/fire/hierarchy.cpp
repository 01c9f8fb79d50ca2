#include <algorithm>

#include "agent/fire/gossip.h"
#include "agent/fire/policies.h"
#include "agent/fire/scout.h"

namespace muster::fire {
namespace {

constexpr std::uint32_t kMark = purpose("hierarchy 1");
/// A fighter with nothing to say still speaks this often, to show that it is there.
constexpr std::uint32_t kHeartbeat = 3;
constexpr std::size_t kLargestGroup = 32;

/// What follows the scout's part of a message. A list of orders ends it.
struct Status {
  std::uint32_t mark = kMark;
  std::uint32_t leader = 0;
  std::uint32_t cell = 0;  ///< Where the sender is after this step.
};

struct Order {
  std::uint32_t slot = 0;
  Aim aim = kNoAim;

  bool operator==(const Order&) const = default;
};

struct Shared : ScoutPlan {
  explicit Shared(const Settings& settings)
      : ScoutPlan(settings), max_bytes(settings.count("radio.max_bytes")) {}

  std::size_t max_bytes;
};

/// A fighter follows the lowest-numbered leader that it hears, if that number is below its own,
/// and otherwise leads. So groups merge when leaders meet, and split or replace a dead leader when
/// its heartbeat stops.
class Hierarchy : public Mind {
 public:
  Hierarchy(const Shared& shared, const Identity& who)
      : shared_(shared), slot_(who.slot), scout_(shared, who) {}

  void act(const Percept& percept, Reply reply) override {
    tick_ = percept.tick;
    scout_.see(percept);
    for (const Message& message : percept.inbox) {
      listen(message);
    }
    contacts_.erase_if([&](const Contact& other) { return other.heard_at + kHeartbeat <= tick_; });

    const std::uint32_t leader = elect();
    std::vector<Order> orders;
    const Aim before = scout_.claim().aim;
    const Cell target = scout_.pursue(leader == slot_ ? lead(orders) : follow(leader));
    aim(reply.action, scout_.here(), target);

    const City& city = shared_.physics.city;
    const Status status{kMark, leader, city.index(city.is_street(target) ? target : scout_.here())};
    const bool has_news = status.leader != said_.leader || status.cell != said_.cell ||
                          scout_.claim().aim != before || scout_.knowledge() != knowledge_said_;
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
    std::optional<ByteReader> rest = scout_.hear(message);
    const Status status = rest ? rest->get<Status>() : Status{.mark = 0};
    const City& city = shared_.physics.city;
    if (status.mark != kMark || status.cell >= city.area() ||
        !city.is_street(city.cell(status.cell))) {
      return;
    }
    Contact& contact = contacts_[message.sender] = {message.sender, tick_, status};
    for_each_item<Order>(*rest, [&](const Order& order) {
      contact.order = order.slot == slot_ ? order.aim : contact.order;
    });
  }

  std::uint32_t elect() const {
    const auto lowest = std::ranges::find_if(
        contacts_.items(), [](const Contact& other) { return other.status.leader == other.id; });
    return lowest == contacts_.items().end() ? slot_ : std::min(lowest->id, slot_);
  }

  /// A follower keeps to its last order, and chooses for itself only when that is done.
  Aim follow(std::uint32_t leader) {
    const Aim order = std::exchange(contacts_[leader].order, kNoAim);
    if (scout_.is_open(order)) {
      return order;
    }
    return scout_.is_open(scout_.claim().aim) && shared_.p[5] == 0 ? scout_.claim().aim
                                                                   : scout_.best_aim();
  }

  /// Assigns the group as the dispatcher would, on what the leader knows. Returns its own aim, and
  /// an order for each follower who should change course.
  Aim lead(std::vector<Order>& orders) {
    std::vector<std::uint32_t> slots{slot_};
    std::vector<Cell> cells{scout_.here()};
    for (const Contact& other : contacts_.items()) {
      if (other.status.leader == slot_ && slots.size() < kLargestGroup) {
        slots.push_back(other.id);
        cells.push_back(shared_.physics.city.cell(other.status.cell));
      }
    }
    if (slots.size() == 1) {
      return scout_.best_aim();
    }
    const std::vector<Aim> assigned = assign(slots, cells);
    for (std::size_t member = 1; member < slots.size(); ++member) {
      if (assigned[member] != kNoAim && assigned[member] != scout_.aim_of(slots[member])) {
        orders.push_back({slots[member], assigned[member]});
      }
    }
    return assigned[0] == kNoAim ? scout_.best_aim() : assigned[0];
  }

  std::vector<Aim> assign(const std::vector<std::uint32_t>& slots, const std::vector<Cell>& cells) {
    std::vector<Aim> aims = scout_.shortlist();
    for (const std::uint32_t slot : slots) {
      const Aim aim = scout_.aim_of(slot);
      if (const auto place = std::ranges::lower_bound(aims, aim);
          scout_.is_open(aim) && (place == aims.end() || *place != aim)) {
        aims.insert(place, aim);
      }
    }
    Rows<Option> options;
    std::vector<int> chosen(slots.size(), kNoTask);
    for (std::size_t member = 0; member < slots.size(); ++member) {
      const Aim current = scout_.aim_of(slots[member]);
      for (int task = 0; task < std::ssize(aims); ++task) {
        // An order takes a step to arrive.
        const int lag = member > 0 && aims[task] != current ? 1 : 0;
        options.items.push_back({task, scout_.steps(cells[member], aims[task]) + lag});
        chosen[member] = aims[task] == current ? task : chosen[member];
      }
      options.close_row();
    }
    const auto in_group = [&](const Claim& claim) {
      return std::ranges::count(slots, claim.id) > 0;
    };
    improve_crews(shared_.forecast, scout_.tasks(aims, in_group), options, chosen);
    std::vector<Aim> assigned(slots.size());
    std::ranges::transform(chosen, assigned.begin(),
                           [&](int task) { return task == kNoTask ? kNoAim : aims[task]; });
    return assigned;
  }

  void speak(const Status& status, std::vector<Order> orders, std::string& message) {
    scout_.tell(message);
    put(message, status);
    const std::size_t used = std::min(message.size() + sizeof(std::uint32_t), shared_.max_bytes);
    orders.resize(std::min(orders.size(), (shared_.max_bytes - used) / sizeof(Order)));
    put_all(message, orders);
    said_ = status;
    knowledge_said_ = scout_.knowledge();
    next_heartbeat_ = tick_ + kHeartbeat;
  }

  const Shared& shared_;
  std::uint32_t slot_;
  Scout scout_;
  Ledger<Contact> contacts_;
  std::uint32_t tick_ = 0;

  Status said_;
  std::size_t knowledge_said_ = 0;
  std::uint32_t next_heartbeat_ = 0;
};

}  // namespace

PolicySpec hierarchy_policy() {
  return {.domain = "fire",
          .name = "hierarchy",
          .help = "Walking fighters in contact choose a leader, who assigns them",
          .keys = {StreetPlan::horizon_key()},
          .prepare = suggest_walking,
          .check = requires_walking("hierarchy"),
          .build = build_minds<Hierarchy, Shared>};
}

}  // namespace muster::fire
