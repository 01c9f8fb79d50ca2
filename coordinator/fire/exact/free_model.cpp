#include "coordinator/fire/exact/free_model.h"

#include <algorithm>
#include <limits>

namespace muster::fire {
namespace {

constexpr std::uint32_t kNowhere = std::numeric_limits<std::uint32_t>::max();

}  // namespace

FreeModel::FreeModel(const Problem& problem)
    : law(problem.law),
      fires(problem.fires),
      team(useful_team(problem)),
      sets(law.levels() + 1, fires) {
  for (std::size_t intensity = 0; intensity <= law.levels(); ++intensity) {
    for (std::size_t crew = 0; crew <= team; ++crew) {
      drops.push_back(law.drop_chance(intensity, static_cast<double>(crew)));
    }
  }
}

std::size_t FreeModel::useful_team(const Problem& problem) {
  const Law& law = problem.law;
  const auto everyone = static_cast<double>(problem.fighters);
  std::size_t full_crew = 1;  // Past it, a chance does not change even in its last bit.
  for (std::size_t intensity = 1; intensity <= law.levels(); ++intensity) {
    while (law.drop_chance(intensity, static_cast<double>(full_crew)) <
           law.drop_chance(intensity, everyone)) {
      ++full_crew;
    }
  }
  return std::min(problem.fighters, problem.fires * full_crew);
}

std::vector<std::uint8_t> FreeModel::intensities_of(std::uint32_t state) const {
  const std::vector<std::uint32_t> tally = sets.tally_of(fires, state);
  std::vector<std::uint8_t> intensities;
  intensities.reserve(fires);
  for (std::size_t intensity = 0; intensity < tally.size(); ++intensity) {
    intensities.insert(intensities.end(), tally[intensity], intensity);
  }
  return intensities;
}

double FreeModel::damage(std::span<const std::uint8_t> intensities) const {
  double total = 0;
  for (const std::uint8_t intensity : intensities) {
    total += law.damage(intensity);
  }
  return total;
}

Outcomes::Outcomes(const FreeModel& model)
    : model_(model), stages_(model.fires + 1), places_(model.states(), kNowhere) {}

std::size_t Outcomes::start(std::span<const std::uint8_t> intensities) {
  out_ = static_cast<std::size_t>(std::ranges::count(intensities, 0));
  stages_[out_].members = {0};
  stages_[out_].chances = {1};
  for (std::size_t fire = out_; fire < model_.fires; ++fire) {
    stages_[fire].intensity = intensities[fire];
    link(fire);
  }
  return out_;
}

void Outcomes::link(std::size_t fire) {
  Stage& stage = stages_[fire];
  std::vector<std::uint32_t>& next = stages_[fire + 1].members;
  const auto fates = model_.fates(stage.intensity);
  next.clear();
  stage.links.resize(stage.members.size() * fates.size());
  std::uint32_t* link = stage.links.data();
  for (const std::uint32_t member : stage.members) {
    for (const std::size_t fate : fates) {
      const std::uint32_t successor = model_.sets.with(fire, member, fate);
      if (places_[successor] == kNowhere) {
        places_[successor] = next.size();
        next.push_back(successor);
      }
      *link++ = places_[successor];
    }
  }
  for (const std::uint32_t member : next) {
    places_[member] = kNowhere;
  }
}

void Outcomes::resolve(std::size_t fire, std::size_t crew) {
  const Stage& stage = stages_[fire];
  std::vector<double>& next = stages_[fire + 1].chances;
  next.assign(stages_[fire + 1].members.size(), 0);
  const auto [drop, stay, grow] = model_.law.change(stage.intensity, static_cast<double>(crew));
  const std::uint32_t* link = stage.links.data();
  for (const double chance : stage.chances) {
    next[*link++] += chance * drop;
    next[*link++] += chance * stay;
    next[*link++] += chance * grow;
  }
}

void Outcomes::resolve_all(std::span<const std::uint32_t> crews) {
  for (std::size_t fire = out_; fire < model_.fires; ++fire) {
    resolve(fire, crews[fire]);
  }
}

double Outcomes::expect(std::span<const std::uint32_t> crews, std::span<const double> values) {
  resolve_all(crews);
  const Stage& last = stages_.back();
  double expected = 0;
  for (std::size_t place = 0; place < last.members.size(); ++place) {
    expected += last.chances[place] * values[last.members[place]];
  }
  return expected;
}

}  // namespace muster::fire
