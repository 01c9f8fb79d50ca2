#include "model/mind.h"

#include <vector>

namespace muster {
namespace {

class MindPerLane : public Policy {
 public:
  explicit MindPerLane(std::vector<std::unique_ptr<Mind>> minds) : minds_(std::move(minds)) {}

  void act(const Percepts& percepts, Replies& replies) override {
    const std::size_t width = replies.actions.size() / percepts.size();
    for (std::size_t row = 0; row < percepts.size(); ++row) {
      message_.clear();
      minds_[percepts.lanes[row]]->act(
          percepts[row], {std::span(replies.actions).subspan(row * width, width), message_});
      if (!message_.empty()) {
        replies.messages.pad_to(row);
        replies.messages.push_row(message_);
      }
    }
    if (!replies.messages.empty()) {
      replies.messages.pad_to(percepts.size());
    }
  }

  std::string save(std::size_t lane) const override { return minds_[lane]->save(); }

 private:
  std::vector<std::unique_ptr<Mind>> minds_;
  std::string message_;
};

}  // namespace

PolicyFactory mind_per_lane(std::function<std::unique_ptr<Mind>(const Identity&)> make) {
  return [make = std::move(make)](const Seat& seat) {
    std::vector<std::unique_ptr<Mind>> minds;
    for (const RandomKey key : seat.keys) {
      minds.push_back(make({seat.slot, key, seat.memory}));
    }
    return std::make_unique<MindPerLane>(std::move(minds));
  };
}

}  // namespace muster
