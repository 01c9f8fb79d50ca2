#include "planning/fire/reassignment.h"

#include <algorithm>

namespace muster::fire {

const TransportPlan& Reassignment::shortest(const Situation& situation,
                                            std::span<const std::uint32_t> allocation) {
  find_movers(situation, allocation);
  distances_.clear();
  for (const std::uint32_t post : sources_) {
    for (const std::uint32_t fire : sinks_) {
      distances_.push_back(manhattan(situation.posts[post].cell, situation.posts[fire].cell));
    }
  }
  plan_ = transportation_.solve(spare_, lacking_, distances_);
  for (Shipment& shipment : plan_.shipments) {
    shipment = {sources_[shipment.source], sinks_[shipment.sink], shipment.amount};
  }
  return plan_;
}

const TransportPlan& Reassignment::any(const Situation& situation,
                                       std::span<const std::uint32_t> allocation) {
  find_movers(situation, allocation);
  plan_.cost = 0;
  plan_.shipments.clear();
  for (std::size_t source = 0, sink = 0; source < sources_.size() && sink < sinks_.size();) {
    const std::uint32_t amount = std::min(spare_[source], lacking_[sink]);
    plan_.shipments.push_back({sources_[source], sinks_[sink], amount});
    spare_[source] -= amount;
    lacking_[sink] -= amount;
    source += spare_[source] == 0 ? 1 : 0;
    sink += lacking_[sink] == 0 ? 1 : 0;
  }
  return plan_;
}

void Reassignment::find_movers(const Situation& situation,
                               std::span<const std::uint32_t> allocation) {
  for (auto* list : {&sources_, &spare_, &sinks_, &lacking_}) {
    list->clear();
  }
  for (std::uint32_t post = 0; post < situation.posts.size(); ++post) {
    const std::uint32_t present = situation.posts[post].fighters;
    const std::uint32_t wanted = post < allocation.size() ? allocation[post] : 0;
    if (present > wanted) {
      sources_.push_back(post);
      spare_.push_back(present - wanted);
    } else if (present < wanted) {
      sinks_.push_back(post);
      lacking_.push_back(wanted - present);
    }
  }
}

}  // namespace muster::fire
