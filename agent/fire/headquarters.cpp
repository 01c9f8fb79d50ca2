#include <fmt/format.h>

#include <algorithm>

#include "agent/fire/policies.h"
#include "agent/fire/team/firefighter.h"
#include "agent/fire/team/team_policy.h"

namespace muster::fire {
namespace {

/// An order holds for this many ticks after it could first have arrived.
constexpr int kOrderLifetime = 1;
/// The headquarters assigns those whose claims are at most this many ticks older than the freshest.
constexpr int kOldestReport = 1;
constexpr std::size_t kGroup = 24;

int oldest_fresh_order(const Knowledge& known) {
  return known.mail_stamp() - kOrderLifetime * known.model().rounds;
}

/// Reports and relays like a fighter of `claims`. It follows a fresh order, unless it has learnt of
/// a fire since that was given. Otherwise it uses its own judgement.
class Responder : public Firefighter {
 public:
  using Firefighter::Firefighter;

 private:
  void choose() override {
    const Order* order = known_.orders().find(known_.own().id);
    is_ordered_ = order != nullptr && order->stamp >= oldest_fresh_order(known_) &&
                  known_.alarmed_at() < model_.format.tick_of(order->stamp + model_.rounds - 1) &&
                  can_take(order->target);
    if (is_ordered_) {
      take(order->target);
    } else if (should_plan()) {
      take(plan_with_neighbours());
    }
  }

  void speak(const Reply& reply) override { broadcast(reply, oldest_fresh_order(known_) + 1); }

  std::string reason() const override {
    return is_ordered_ ? "ordered by the headquarters" : "its own judgement";
  }

  bool is_ordered_ = false;
};

struct PostModel : TeamModel {
  PostModel(const Settings& settings, Tuning tuning) : TeamModel(settings, tuning) {
    const std::vector<double> position = settings.numbers("coordinator.position");
    place = {static_cast<int>(position[0]), static_cast<int>(position[1])};
  }

  Cell place;
};

/// The headquarters. It knows only what reaches it, and forgets nothing for being far away. So
/// after a restart the fighters' next messages tell it the situation.
class CommandPost : public TalkingMind {
 public:
  CommandPost(const PostModel& model, const Identity& who)
      : model_(model), known_(model, who.slot) {}

  void talk(const Percept& percept, Reply reply) override { act(percept, reply); }

  void act(const Percept& percept, Reply reply) override {
    known_.update_at(model_.place, percept);
    if (known_.take_news()) {
      assign(reply);
    }
    brief(reply);
  }

 private:
  /// Assigns those whom it has just heard of, one neighbourhood after another.
  void assign(const Reply& reply) {
    std::vector<const Claim*> left;
    for (const Claim& claim : known_.claims()) {
      if (claim.cell != kNowhere &&
          claim.stamp >= known_.mail_stamp() - kOldestReport * model_.rounds) {
        left.push_back(&claim);
      }
    }
    for (std::span rest(left); !rest.empty();) {
      const Claim& first = *rest.front();
      const auto is_alike = [&](const Claim* other) {
        return model_.physics.is_scout(other->id) == model_.physics.is_scout(first.id);
      };
      const std::size_t size = std::min<std::size_t>(std::ranges::count_if(rest, is_alike), kGroup);
      std::ranges::partial_sort(
          rest, rest.begin() + static_cast<std::ptrdiff_t>(size), {}, [&](const Claim* other) {
            return std::tuple(!is_alike(other), manhattan(first.cell, other->cell), other->id);
          });
      order(rest.first(size), reply);
      rest = rest.subspan(size);
    }
  }

  void order(std::span<const Claim* const> group, const Reply& reply) {
    Tasks& tasks = model_.workspace().tasks;
    tasks.list(known_, group);
    const std::span<const Target> targets = tasks.assign(known_, group, known_.order_lag());
    for (std::size_t member = 0; member < group.size(); ++member) {
      const Target target = targets[member];
      if (target && target != group[member]->route.target()) {
        known_.give({group[member]->id, known_.stamp(), target, known_.own().id});
        if (reply.watched()) {
          reply.mark(target.centre().x, target.centre().y,
                     fmt::format("order for fighter_{}", group[member]->id));
        }
      }
    }
  }

  /// If one broadcast cannot hold all, each fighter in earshot is also told what is near to it.
  void brief(const Reply& reply) {
    Briefing& briefing = model_.workspace().briefing;
    const int fresh = known_.stamp();
    if (briefing.write(known_, {model_.place, kNobody, kLongAgo, fresh}, reply.message)) {
      return;
    }
    for (const Claim& claim : known_.claims()) {
      if (claim.heard_at == known_.mail_stamp()) {
        const Cell place = claim.cell != kNowhere ? claim.cell
                           : claim.route.size > 0 ? claim.route.target().centre()
                                                  : model_.place;
        briefing.write(known_, {place, claim.id, kLongAgo, fresh}, letter_);
        if (!letter_.empty()) {
          reply.send(letter_, claim.id);
        }
      }
    }
  }

  const PostModel& model_;
  Knowledge known_;
  std::string letter_;
};

}  // namespace

PolicySpec headquarters_policy() {
  PolicySpec spec = team_policy<Responder>(
      "headquarters", "Walking fighters report to a coordinator on the radio, who assigns them",
      kClaimsTuning);
  spec.coordinator = kCommandPost;
  return spec;
}

PolicySpec command_post_policy() {
  PolicySpec spec = team_policy<CommandPost, PostModel>(
      std::string(kCommandPost), "The coordinator that policy=headquarters brings", kClaimsTuning);
  spec.on_radio = true;
  return spec;
}

}  // namespace muster::fire
