// The baseline: the paper's default experiment, `evolve` with D, on the plain version.
// Usage: rover_plain TRIALS [ROVERS [STEPS]]
#include "bench/rover_plain.h"

#include <cstdio>
#include <random>
#include <string>
#include <utility>

namespace plain {
namespace {

constexpr double kSize = 75;
constexpr int kPeriod = 15;

using Engine = std::mt19937_64;

double uniform(Engine& engine, double low = 0, double high = 1) {
  return low + (high - low) * (static_cast<double>(engine() >> 11) * 0x1p-53);
}

Poi random_poi(Engine& engine) {
  return {uniform(engine, 0, kSize), uniform(engine, 0, kSize), uniform(engine, 3, 5)};
}

void remove_biases(Network& network) {
  for (std::size_t unit = 0; unit < 10; ++unit) {
    network[9 * unit] = 0;
  }
  network[90] = network[101] = 0;
}

class Learner {
 public:
  explicit Learner(Engine& engine) : members_(10) {
    for (Member& member : members_) {
      std::ranges::generate(member.network, [&] { return uniform(engine, -1, 1); });
      remove_biases(member.network);
    }
  }

  void breed(Engine& engine) {
    const std::size_t best =
        std::ranges::max_element(members_, {}, &Member::fitness) - members_.begin();
    parent_ = uniform(engine) < 0.1 ? engine() % members_.size() : best;
    child_ = members_[parent_].network;
    for (double& weight : child_) {
      weight += 0.3 * std::tan(kPi * uniform(engine, -0.5, 0.5));
    }
    remove_biases(child_);
  }

  void select(double fitness) {
    members_[parent_] = {child_, fitness};
    *std::ranges::min_element(members_, {}, &Member::fitness) = {child_, fitness};
  }

  std::array<double, 2> act(Readings readings) const {
    for (double& reading : readings) {
      reading *= kMinSquared;
    }
    const auto [first, second] = run(child_, readings);
    return {3 * (first - 0.5), 3 * (second - 0.5)};
  }

 private:
  struct Member {
    Network network{};
    double fitness = 0;
  };

  std::vector<Member> members_;
  std::size_t parent_ = 0;
  Network child_{};
};

class Trial {
 public:
  Trial(int seed, std::size_t count) : engine_(seed), moves_(count), fitness_(count) {
    for (std::size_t next = 0; next < count; ++next) {
      rovers_.push_back({kSize / 2, kSize / 2, uniform(engine_, -kPi, kPi)});
      pois_.push_back(random_poi(engine_));
      learners_.emplace_back(engine_).breed(engine_);
    }
  }

  double score(int steps) {
    double collected = 0;
    double ceiling = 0;
    for (int step = 1; step <= steps; ++step) {
      const double global = advance();
      if (step > steps - steps / 5) {
        collected += global;
        for (const Poi& poi : pois_) {
          ceiling += poi.value / kMinSquared;
        }
      }
      if (step % kPeriod == 0) {
        end_period();
      }
    }
    return collected / ceiling;
  }

 private:
  double advance() {
    for (std::size_t rover = 0; rover < rovers_.size(); ++rover) {
      moves_[rover] = learners_[rover].act(sense(rovers_, rover, pois_));
    }
    for (std::size_t rover = 0; rover < rovers_.size(); ++rover) {
      move(rovers_[rover], moves_[rover][0], moves_[rover][1], kSize);
    }
    return judge(rovers_, pois_, fitness_);
  }

  void end_period() {
    for (std::size_t rover = 0; rover < rovers_.size(); ++rover) {
      learners_[rover].select(std::exchange(fitness_[rover], 0));
      learners_[rover].breed(engine_);
    }
    for (Poi& poi : pois_) {
      if (uniform(engine_) < 0.025) {
        poi = random_poi(engine_);
      }
    }
  }

  Engine engine_;
  std::vector<Rover> rovers_;
  std::vector<Poi> pois_;
  std::vector<Learner> learners_;
  std::vector<std::array<double, 2>> moves_;
  std::vector<double> fitness_;
};

}  // namespace
}  // namespace plain

int main(int argc, char** argv) {
  const int trials = argc > 1 ? std::stoi(argv[1]) : 1;
  const int rovers = argc > 2 ? std::stoi(argv[2]) : 30;
  const int steps = argc > 3 ? std::stoi(argv[3]) : 3000;
  double total = 0;
  for (int trial = 0; trial < trials; ++trial) {
    total += plain::Trial(trial, rovers).score(steps);
  }
  std::printf("{\"mean\": %.4f, \"agent_steps\": %.0f}\n", total / trials,
              1.0 * trials * rovers * steps);
}
