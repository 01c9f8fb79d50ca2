#include "planning/fire/forecast.h"

namespace muster::fire {
namespace {

constexpr std::size_t kLargestCrew = 256;
constexpr double kNegligible = 1e-4;  ///< As a share of what the first fighter saves.

}  // namespace

Forecast::Forecast(const Law& law, std::size_t team)
    : law_(law),
      team_(std::min(team, kLargestCrew)),
      states_(law.levels() + 1),
      utility_(law, team_) {
  for (std::size_t crew = 0; crew <= team_; ++crew) {
    for (std::size_t intensity = 0; intensity < states_; ++intensity) {
      changes_.push_back(law.change(intensity, static_cast<double>(crew)));
      if (utility_.gain(intensity, crew) > kNegligible * std::abs(utility_.gain(intensity, 0))) {
        full_crew_ = crew + 1;
      }
    }
  }
}

Belief Forecast::certain(std::size_t intensity) const {
  Belief belief(states_);
  belief[intensity] = 1;
  return belief;
}

void Forecast::advance(Belief& belief, std::size_t crew) const {
  const Change* change = changes(crew);
  double grown = 0;
  for (std::size_t intensity = 1; intensity < states_; ++intensity) {
    const double chance = belief[intensity];
    belief[intensity - 1] += chance * change[intensity].drop;
    belief[intensity] = chance * change[intensity].stay + grown;
    grown = chance * change[intensity].grow;
  }
}

/// The damage to come at each intensity, from that of one step later. Both end in a spare number.
void Forecast::look_back(const double* later, std::size_t crew, double* earlier) const {
  const Change* change = changes(crew);
  earlier[0] = earlier[states_] = 0;
  for (std::size_t at = 1; at < states_; ++at) {
    earlier[at] = law_.damage(at) +
                  law_.discount() * (change[at].drop * later[at - 1] + change[at].stay * later[at] +
                                     change[at].grow * later[at + 1]);
  }
}

void Forecast::gains(const Belief& belief, std::span<const int> arrivals, std::span<double> gains,
                     double patience) const {
  // For each step until the last arrival: the damage to come without and with the extra fighter.
  thread_local std::vector<double> table;
  const int last = arrivals.empty() ? 0 : arrivals.back();
  const std::size_t half = states_ + 1;
  table.resize(std::max(table.size(), (last + 1) * 2 * half));
  const auto without = [&](int step) { return &table[std::min(step, last) * 2 * half]; };
  const auto with = [&](int step) { return without(step) + half; };

  std::size_t crew = arrivals.size();
  for (std::size_t at = 0; at < half; ++at) {
    without(last)[at] = at < states_ ? utility_.damage(at, crew) : 0;
    with(last)[at] = at < states_ ? utility_.damage(at, crew + 1) : 0;
  }
  for (int step = last - 1; step >= 0; --step) {
    while (crew > 0 && arrivals[crew - 1] > step) {
      --crew;
    }
    look_back(without(step + 1), crew, without(step));
    look_back(with(step + 1), crew + 1, with(step));
  }

  thread_local Belief chances;
  chances = belief;
  double discount = 1;
  for (int step = 0; step < std::ssize(gains); ++step) {
    while (crew < arrivals.size() && arrivals[crew] <= step) {
      ++crew;
    }
    double saved = 0;
    for (std::size_t at = 1; at < states_; ++at) {
      saved += chances[at] * (without(step)[at] - with(step)[at]);
    }
    gains[step] = discount * saved;
    discount *= law_.discount() * patience;
    advance(chances, crew);
  }
}

}  // namespace muster::fire
