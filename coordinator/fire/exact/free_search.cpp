#include "coordinator/fire/exact/free_search.h"

#include <algorithm>
#include <atomic>

#include "base/machine.h"
#include "coordinator/fire/exact/kernels.h"

namespace muster::fire {
namespace {

/// What the threads of a sweep share. Each state is written by one of them.
struct Sweep {
  const FreeModel& model;
  std::span<const double> values;
  double slack;
  const SolveOptions& options;
  std::span<std::uint32_t> crews;
  std::vector<double> backed_up;
  std::atomic<std::size_t> states_done = 0;
};

/// The bound comes from an easier game, in which each fire's crew is chosen after seeing what
/// became of the fires before it. Foresight cannot hurt, whatever the values are, and it makes the
/// choice a dynamic program: `bounds_[k]` has, for each outcome of the first k fires and each
/// number of fighters left, the least expected value. It depends only on the intensities from fire
/// k on, so states are visited as a tree of such endings, and share the tables on their path.
class Search {
 public:
  explicit Search(Sweep& sweep)
      : sweep_(sweep),
        model_(sweep.model),
        width_(kernels::padded(model_.team + 1)),
        outcomes_(model_),
        intensities_(model_.fires),
        crews_(model_.fires),
        bounds_(model_.fires + 1),
        offers_(model_.fires, std::vector<double>(width_)),
        scratch_(2 * (width_ + kernels::kPadding)) {
    // Everyone has to be placed.
    bounds_.back().assign(model_.states() * width_, kernels::kForbidden);
    for (std::size_t state = 0; state < model_.states(); ++state) {
      bounds_.back()[state * width_] = sweep.values[state];
    }
  }

  /// Visits the states with this many fires at the highest intensity.
  void run(std::size_t fiercest) {
    for (std::size_t added = 1; added <= fiercest; ++added) {
      prepend(model_.fires - added, model_.law.levels());
    }
    visit(model_.fires - fiercest, model_.law.levels() - 1);
  }

 private:
  /// The fires from `first` on are fixed. Those before it take intensities up to `highest`.
  void visit(std::size_t first, std::size_t highest) {
    std::fill_n(intensities_.begin(), first, 0);
    improve_state();
    for (std::size_t intensity = 1; first > 0 && intensity <= highest; ++intensity) {
      prepend(first - 1, intensity);
      visit(first - 1, intensity);
    }
  }

  kernels::Fates bounds_after(std::size_t fire, std::uint32_t outcome) const {
    const auto row = [&](std::size_t fate) {
      return &bounds_[fire + 1][model_.sets.with(fire, outcome, fate) * width_];
    };
    const auto [down, same, up] = model_.fates(intensities_[fire]);
    return {row(down), row(same), row(up)};
  }

  void prepend(std::size_t fire, std::size_t intensity) {
    intensities_[fire] = intensity;
    // The fires before it are no fiercer, so none of them can end above where it can.
    const std::uint32_t outcomes = model_.sets.count(fire, model_.fates(intensity).back() + 1);
    bounds_[fire].resize(std::max(bounds_[fire].size(), outcomes * width_));
    for (std::uint32_t outcome = 0; outcome < outcomes; ++outcome) {
      kernels::best_share(bounds_after(fire, outcome), model_.law.growth_chance(intensity),
                          model_.drop_chances(intensity), model_.team + 1, scratch_.data(),
                          &bounds_[fire][outcome * width_]);
    }
  }

  void improve_state() {
    std::uint32_t state = 0;
    for (std::size_t fire = 0; fire < model_.fires; ++fire) {
      state = model_.sets.with(fire, state, intensities_[fire]);
    }
    best_crews_ = sweep_.crews.subspan(state * model_.fires, model_.fires);
    const std::size_t out = outcomes_.start(intensities_);
    if (out < model_.fires) {
      best_ = outcomes_.expect(best_crews_, sweep_.values);
      std::ranges::fill(crews_, 0);
      // Fighters may also stand by at a fire that is out, which pays only under odd laws.
      for (std::size_t idle = 0; idle <= (out > 0 ? model_.team : 0); ++idle) {
        crews_[0] = idle;
        if (promises(bounds_[out][model_.team - idle])) {
          branch(out, model_.team - idle, model_.team);
        }
      }
      sweep_.backed_up[state] = model_.damage(intensities_) + model_.law.discount() * best_;
    }
    sweep_.options.report(static_cast<double>(++sweep_.states_done) /
                          static_cast<double>(model_.states()));
  }

  bool promises(double bound) const { return bound < best_ - sweep_.slack; }

  /// Tries the crews of one fire, best bound first. Among fires of one intensity, crews never rise.
  void branch(std::size_t fire, std::size_t left, std::size_t cap) {
    const std::size_t later = model_.fires - fire - 1;
    const bool last_group = intensities_[fire] == intensities_.back();
    const std::size_t fewest = last_group ? (left + later) / (later + 1) : 0;
    const std::size_t most = std::min(left, cap);
    if (fewest > most) {
      return;
    }
    const std::span<double> offers = std::span(offers_[fire]).subspan(fewest, most - fewest + 1);
    price(fire, left, fewest, offers);
    for (auto offer = std::ranges::min_element(offers); promises(*offer);
         offer = std::ranges::min_element(offers)) {
      const std::size_t crew = fewest + (offer - offers.begin());
      crews_[fire] = crew;
      if (later == 0) {
        best_ = *offer;
        std::ranges::copy(crews_, best_crews_.begin());
        return;
      }
      *offer = kernels::kForbidden;
      outcomes_.resolve(fire, crew);
      branch(fire + 1, left - crew, intensities_[fire + 1] == intensities_[fire] ? crew : left);
    }
  }

  /// The bound for each crew from `fewest` up. At the last fire it is the exact expectation.
  void price(std::size_t fire, std::size_t left, std::size_t fewest, std::span<double> offers) {
    const double grow = model_.law.growth_chance(intensities_[fire]);
    const double* drops = model_.drop_chances(intensities_[fire]) + fewest;
    const std::span<const std::uint32_t> members = outcomes_.members(fire);
    std::ranges::fill(offers, 0);
    for (std::size_t place = 0; place < members.size(); ++place) {
      const double chance = outcomes_.chances(fire)[place];
      if (chance == 0) {
        continue;
      }
      const kernels::Fates after = bounds_after(fire, members[place]);
      for (std::size_t offer = 0, rest = left - fewest; offer < offers.size(); ++offer, --rest) {
        const double alone = (1 - grow) * after.stayed[rest] + grow * after.grown[rest];
        offers[offer] += chance * (alone + drops[offer] * (after.dropped[rest] - alone));
      }
    }
  }

  Sweep& sweep_;
  const FreeModel& model_;
  std::size_t width_;
  Outcomes outcomes_;
  std::vector<std::uint8_t> intensities_;
  std::vector<std::uint32_t> crews_;
  std::span<std::uint32_t> best_crews_;
  double best_ = 0;
  std::vector<std::vector<double>> bounds_;
  std::vector<std::vector<double>> offers_;
  std::vector<double> scratch_;
};

}  // namespace

std::vector<double> improve(const FreeModel& model, std::span<const double> values, double slack,
                            const SolveOptions& options, std::span<std::uint32_t> crews) {
  Sweep sweep{model, values, slack, options, crews, std::vector<double>(model.states())};
  parallel_for(model.fires + 1, options.threads_for(model.states(), FreeModel::kStatesWorthAThread),
               [&](std::size_t fiercest) { Search(sweep).run(fiercest); });
  return std::move(sweep.backed_up);
}

}  // namespace muster::fire
