#include "model/mind.h"

#include <vector>

#include "model/lane_error.h"

namespace muster {
namespace {

using MakeMind = std::function<std::unique_ptr<Mind>(const Identity&)>;

class MindPerLane : public Policy {
 public:
  MindPerLane(std::shared_ptr<const MakeMind> make, const Seat& seat) : make_(std::move(make)) {
    for (const RandomKey key : seat.keys) {
      minds_.push_back((*make_)({seat.slot, key, seat.memory}));
    }
  }

  void act(const Percepts& percepts, Replies& replies) override {
    each_row(percepts, replies,
             [](Mind& mind, const Percept& percept, Reply reply) { mind.act(percept, reply); });
  }

  bool talks() const override { return dynamic_cast<TalkingMind*>(minds_[0].get()) != nullptr; }

  void talk(const Percepts& percepts, Replies& replies) override {
    each_row(percepts, replies, [](Mind& mind, const Percept& percept, Reply reply) {
      dynamic_cast<TalkingMind&>(mind).talk(percept, reply);
    });
  }

  bool resets() const override { return true; }

  void reset(std::size_t lane, const Seat& seat) override {
    minds_[lane] = (*make_)({seat.slot, seat.keys[lane], seat.memory});
  }

  std::string save(std::size_t lane) const override { return minds_[lane]->save(); }

 private:
  template <class Call>
  void each_row(const Percepts& percepts, Replies& replies, const Call& call) {
    const std::size_t width = replies.actions.size() / percepts.size();
    for (std::uint32_t row = 0; row < percepts.size(); ++row) {
      message_.clear();
      try {
        call(*minds_[percepts.lanes[row]], percepts[row],
             Reply(std::span(replies.actions).subspan(row * width, width), message_, replies, row,
                   row < percepts.watched));
      } catch (const InputError&) {
        throw;
      } catch (const std::exception& error) {
        throw LaneError(percepts.lanes[row], error.what());
      }
      if (!message_.empty()) {
        replies.messages.pad_to(row);
        replies.messages.push_row(message_);
      }
    }
    if (!replies.messages.empty()) {
      replies.messages.pad_to(percepts.size());
    }
  }

  std::shared_ptr<const MakeMind> make_;
  std::vector<std::unique_ptr<Mind>> minds_;
  std::string message_;
};

}  // namespace

PolicyFactory mind_per_lane(MakeMind make) {
  return [shared = std::make_shared<const MakeMind>(std::move(make))](const Seat& seat) {
    return std::make_unique<MindPerLane>(shared, seat);
  };
}

}  // namespace muster
