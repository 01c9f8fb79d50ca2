#include "world/rover/rover_world.h"

#include <cstring>

#include "world/rover/side_by_side.h"

namespace muster::rover {

RoverWorld::RoverWorld(const Config& config, RandomKey key)
    : ArrayWorld(kObservationSize),
      config_(config),
      key_(key),
      scorecard_(config),
      field_(config),
      judge_(config, field_),
      rewards_(config.rovers),
      known_down_(config.rovers) {
  place_rovers();
  replace_pois(1);
}

std::unique_ptr<WorldBatch> RoverWorld::batch(std::span<ArrayWorld* const> worlds) {
  return batch_of(config_, worlds);
}

void RoverWorld::observe_into(std::span<float> observations, std::span<float> rewards) {
  if (batch_readings_ != nullptr) {
    const float* readings = batch_readings_;
    const float* earned = batch_rewards_;
    for (std::size_t id = 0; id < rewards.size(); ++id) {
      std::memcpy(&observations[id * kObservationSize], readings + id * kBlock * kObservationSize,
                  kObservationSize * sizeof(float));
      rewards[id] = earned[id * kBlock];
    }
  } else {
    field_.read_sensors(config_, observations);
    std::copy_n(rewards_.begin(), rewards.size(), rewards.begin());
  }
  if (config_.noise > 0) {
    add_noise(observations);
  }
}

void RoverWorld::describe(std::vector<float>& row) const {
  State state = field_.state;
  for (std::size_t id = 0; id < state.rovers.size(); ++id) {
    if (field_.down[id] != 0) {
      state.rovers[id].heading_x = state.rovers[id].heading_y = 0;
    }
  }
  state.append_to(row);
}

void RoverWorld::leave_batch() {
  if (batch_readings_ == nullptr) {
    return;
  }
  for (std::size_t id = 0; id < config_.rovers; ++id) {
    rewards_[id] = batch_rewards_[id * kBlock];
  }
  batch_readings_ = nullptr;
  field_.index_rovers();
}

void RoverWorld::set_down(std::span<const std::uint8_t> down) {
  leave_batch();
  known_down_.assign(down.begin(), down.end());
  put_down(down);
}

void RoverWorld::put_down(std::span<const std::uint8_t> down) {
  field_.down.assign(down.begin(), down.end());
  field_.index_rovers();
}

void RoverWorld::step(const Moves& moves, Hearing& hearing) {
  leave_batch();
  field_.drive(config_, moves.actions);
  const bool surprised = !std::ranges::equal(moves.absent, known_down_);
  if (surprised) {
    put_down(moves.absent);
  }
  ++now_;
  if (judge_.judge_step(now_, hearing, key_, rewards_)) {
    scorecard_.add_round(judge_.global(), ceiling_);
  }
  if (surprised) {
    put_down(known_down_);
  }
  if (config_.starts_period(now_)) {
    start_period();
  }
}

void RoverWorld::hash(Digest& digest) const {
  digest.add_all(field_.state.rovers).add(poi_digest_);
  if (field_.anyone_down) {
    digest.add_all(field_.down);
  }
}

void RoverWorld::add_noise(std::span<float> observations) {
  draw_uniforms(key_, purpose("noise"), now_, observations.size(), uniforms_);
  const float noise = config_.noise;
  for (std::size_t first = 0; first < observations.size(); first += kObservationSize) {
    // A row of known size, apart from both vectors, lets the compiler vectorize.
    std::array<float, kObservationSize> row;
    for (std::size_t sensor = 0; sensor < kObservationSize; ++sensor) {
      row[sensor] =
          observations[first + sensor] * (1 + noise * (2 * uniforms_[first + sensor] - 1));
    }
    std::ranges::copy(row, &observations[first]);
  }
}

void RoverWorld::start_period() {
  if (config_.episodic) {
    place_rovers();
  }
  replace_pois(config_.episodic ? 1 : config_.churn);
}

void RoverWorld::place_rovers() {
  Random random(key_, purpose("rovers"), now_);
  for (Rover& rover : field_.state.rovers) {
    rover = starting_rover(config_, random);
  }
  field_.index_rovers();
}

void RoverWorld::replace_pois(double chance) {
  Random random(key_, purpose("pois"), now_);
  double values = 0;
  for (Poi& poi : field_.state.pois) {
    if (random.chance(chance)) {
      poi = random_poi(config_, random);
    }
    values += poi.value;
  }
  ceiling_ = values / config_.sensor_scale();
  poi_digest_ = Digest().add_all(field_.state.pois).value();
  field_.index_pois();
}

}  // namespace muster::rover
