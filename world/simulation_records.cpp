// What a Simulation keeps of a trial that is recorded or watched.

#include "world/lane.h"
#include "world/simulation.h"

namespace muster {

void Simulation::record_inputs(Lane& lane, std::size_t row) {
  TickRecord& record = *lane.record;
  lane.world->describe(record.state);
  for (std::size_t slot = 0; slot < scenario_.slots(); ++slot) {
    record.absences.push_back(absence(live_[row], slot));
  }
  if (scenario_.central && record.absences.back() == Absence::kNone) {
    const float* orders = &inputs_.replies[scenario_.agents].actions[row * team_floats_];
    record.orders.assign(orders, orders + team_floats_);
  }
  record.actions.assign(actions_in(row).begin(), actions_in(row).end());
  record.positions = radio_->positions();
  for (std::size_t agent = 0; agent < scenario_.agents; ++agent) {
    record.observations.push_row(team_[agent].observations[row]);
    record.rewards.push_back(team_[agent].rewards[row]);
  }
  record.links = radio_->all_links();
  record.cut = radio_->is_cut();
}

void Simulation::record_outcome(Lane& lane) {
  TickRecord& record = *lane.record;
  record.digest = lane.digest.value();
  record.last = lane.ended;
  if (lane.ended) {
    record.end = {.positions = lane.channel.tune({tick_, round_}).positions(),
                  .result = lane.result(tick_ + 1, degraded_)};
    lane.world->describe(record.end->state);
  }
  sinks_.tick(record);
  lane.record.reset();
}

}  // namespace muster
