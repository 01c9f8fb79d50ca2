#include "launch/rover/analysis.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/machine.h"
#include "model/job.h"
#include "results/statistics/statistics.h"
#include "world/radio/radio.h"
#include "world/rover/judge.h"

namespace muster::rover {
namespace {

constexpr double kNormal95 = 1.959964;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// A smaller share of G could be the rounding of single precision.
constexpr double kTie = 1e-6;

/// What follows when rover 0, or everyone else, is put somewhere else. Rovers are all alike.
struct Sample {
  double global_change = 0;  ///< Of G, when rover 0 moves.
  double own_change = 0;     ///< Of its reward, when it moves.
  double others_change = 0;  ///< Of its reward, when the others move.
};

class Sampler : public Space {
 public:
  Sampler(const Scenario& scenario, const Config& config)
      : scenario_(scenario),
        config_(config),
        field_(config),
        judge_(config, field_),
        radio_(scenario) {}

  Point position(std::size_t agent) const override { return field_.position(agent); }

  Sample draw(std::size_t number) {
    const RandomKey key = scenario_.trial_key(number);
    Random random(key, purpose("analysis"));
    std::ranges::generate(field_.state.pois, [&] { return random_poi(config_, random); });
    field_.index_pois();
    const auto anywhere = [&] { return random_place(config_, random); };
    std::vector<Rover>& rovers = field_.state.rovers;
    std::ranges::generate(rovers, anywhere);
    const Verdict start = judge(key, 0);

    const Rover first = std::exchange(rovers[0], anywhere());
    const Verdict own_move = judge(key, 1);

    std::ranges::generate(rovers, anywhere);
    rovers[0] = first;
    const Verdict others_move = judge(key, 2);

    const double change = own_move.global - start.global;
    return {std::abs(change) > kTie * start.global ? change : 0, own_move.reward - start.reward,
            others_move.reward - start.reward};
  }

 private:
  struct Verdict {
    double global;
    double reward;
  };

  /// The radio loses the same links in every variant, and random rewards differ.
  Verdict judge(RandomKey key, std::uint32_t variant) {
    field_.index_rovers();
    radio_.tune(*this, key, 0);
    judge_.add_step(radio_, true);
    judge_.reward(key, variant, rewards_);
    return {judge_.global(), rewards_[0]};
  }

  const Scenario& scenario_;
  const Config& config_;
  Field field_;
  Judge judge_;
  Radio radio_;
  std::vector<float> rewards_;
};

/// Infinities are written as null in JSON, so a flag tells them from an undefined estimate.
Value with_interval(double value, double low, double high) {
  return Value::Table{
      {"mean", value}, {"ci95", Value::List{low, high}}, {"infinite", value == kInfinity}};
}

Value undefined() { return with_interval(NAN, NAN, NAN); }

/// With Wilson's interval, which stays honest when all the samples agree.
Value share(std::size_t hits, std::size_t total) {
  if (total == 0) {
    return undefined();
  }
  const auto count = static_cast<double>(total);
  const double part = static_cast<double>(hits) / count;
  const double weight = kNormal95 * kNormal95 / count;
  const double middle = (part + weight / 2) / (1 + weight);
  const double reach = std::sqrt(weight * (part * (1 - part) + weight / 4)) / (1 + weight);
  return with_interval(part, std::clamp(middle - reach, 0.0, part),
                       std::clamp(middle + reach, part, 1.0));
}

/// The mean effect of the rover's move over that of the others' moves, by the delta method.
Value ratio_of_means(const std::vector<Sample>& samples) {
  Moments own;
  Moments others;
  for (const Sample& sample : samples) {
    own.add(std::abs(sample.own_change));
    others.add(std::abs(sample.others_change));
  }
  if (others.mean() == 0) {
    return own.mean() == 0 ? undefined() : with_interval(kInfinity, kInfinity, kInfinity);
  }
  const double ratio = own.mean() / others.mean();
  Moments residuals;
  for (const Sample& sample : samples) {
    residuals.add(std::abs(sample.own_change) - ratio * std::abs(sample.others_change));
  }
  const double reach = kNormal95 * residuals.error() / others.mean();
  return with_interval(ratio, std::max(ratio - reach, 0.0), ratio + reach);
}

/// Equation 2's ratios, ascending, without those that are 0 / 0.
std::vector<double> ratios_of(const std::vector<Sample>& samples) {
  std::vector<double> ratios;
  for (const Sample& sample : samples) {
    if (sample.others_change != 0) {
      ratios.push_back(std::abs(sample.own_change / sample.others_change));
    } else if (sample.own_change != 0) {
      ratios.push_back(kInfinity);
    }
  }
  std::ranges::sort(ratios);
  return ratios;
}

Value median(const std::vector<double>& ascending) {
  if (ascending.empty()) {
    return undefined();
  }
  const std::size_t middle = ascending.size() / 2;
  const auto reach = static_cast<std::size_t>(
      std::ceil(kNormal95 / 2 * std::sqrt(static_cast<double>(ascending.size()))));
  return with_interval(ascending[middle], ascending[middle - std::min(reach, middle)],
                       ascending[std::min(middle + reach, ascending.size() - 1)]);
}

Value summarize(const Settings& settings, const std::vector<Sample>& samples) {
  const std::size_t total = samples.size();
  const std::size_t ties = std::ranges::count(samples, 0.0, &Sample::global_change);
  const std::size_t aligned = std::ranges::count_if(
      samples, [](const Sample& sample) { return sample.global_change * sample.own_change > 0; });
  const std::vector<double> ratios = ratios_of(samples);
  return Value::Table{{"format_version", 1},
                      {"reward", settings.at("rover.reward")},
                      {"radio", settings.at("radio.model")},
                      {"agents", settings.at("agents")},
                      {"seed", settings.at("seed")},
                      {"samples", total},
                      {"factoredness", share(aligned, total - ties)},
                      {"factoredness_with_ties", share(aligned, total)},
                      {"ties", share(ties, total)},
                      {"sensitivity", ratio_of_means(samples)},
                      {"median_ratio", median(ratios)},
                      {"infinite_ratios", share(std::ranges::count(ratios, kInfinity), total)},
                      {"undefined_ratios", share(total - ratios.size(), total)}};
}

}  // namespace

std::size_t usual_samples(const Scenario& scenario) {
  const std::size_t pairs =
      scenario.agents * (scenario.agents + scenario.settings.count("rover.pois"));
  return std::clamp<std::size_t>(4'000'000'000 / pairs, 100, 100'000);
}

Value analyze(const Scenario& scenario, std::size_t samples, std::size_t threads,
              const std::function<void(std::size_t)>& progress) {
  constexpr std::size_t kChunk = 32;
  const Config config(scenario.settings);
  // A sample needs about the memory of a trial, and this refuses what would not fit.
  const std::size_t workers = threads == 0 ? available_cores() : threads;
  choose_lanes({.scenario = scenario, .trials = TrialSet(0, workers), .lanes = 1}, 1, workers);
  std::vector<Sample> drawn(samples);
  std::atomic<std::size_t> done = 0;
  parallel_for((samples + kChunk - 1) / kChunk, threads, [&](std::size_t chunk) {
    Sampler sampler(scenario, config);
    const std::size_t end = std::min(samples, (chunk + 1) * kChunk);
    for (std::size_t number = chunk * kChunk; number < end; ++number) {
      drawn[number] = sampler.draw(number);
      if (progress) {
        progress(++done);
      }
    }
  });
  return summarize(scenario.settings, drawn);
}

}  // namespace muster::rover
