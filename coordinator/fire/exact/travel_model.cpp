#include "coordinator/fire/exact/travel_model.h"

#include <algorithm>
#include <new>

#include "base/machine.h"

namespace muster::fire {

Numbers::Numbers(std::size_t count) : items_(hwy::AllocateAligned<double>(count)) {
  if (!items_) {
    throw std::bad_alloc();
  }
  std::fill_n(data(), count, 0.0);
}

TravelModel::TravelModel(const Problem& problem)
    : law_(problem.law),
      fires_(problem.fires),
      fighters_(problem.fighters),
      base_(law_.levels() + 1),
      sets_(fires_, fighters_) {
  for (std::size_t fire = 0; fire < fires_; ++fire) {
    configurations_ *= base_;
  }
  damage_.resize((configurations_ + kernels::kBlock - 1) / kernels::kBlock * kernels::kBlock);
  for (std::size_t configuration = 1; configuration < configurations_; ++configuration) {
    damage_[configuration] = law_.damage(configuration % base_) + damage_[configuration / base_];
  }
  crews_.reserve(placements() * fires_);
  for (std::size_t placement = 0; placement < placements(); ++placement) {
    std::ranges::copy(sets_.tally_of(fighters_, placement), std::back_inserter(crews_));
  }
  list_moves(problem);
  tabulate_chances();
}

/// Any reassignment is some number of fighters for each pair of fires, moved in any order. So it is
/// enough to offer each pair's one-fighter moves once, ordered so that they chain.
void TravelModel::list_moves(const Problem& problem) {
  const std::size_t rest = fighters_ - 1;
  const std::uint32_t count = sets_.count(rest);
  moves_.reserve(fires_ * (fires_ - 1) * count);
  for (std::size_t from = 0; from < fires_; ++from) {
    for (std::size_t to = 0; to < fires_; ++to) {
      const double fare = problem.travel_cost * manhattan(problem.places[from], problem.places[to]);
      for (std::uint32_t done = 0; done < count && from != to; ++done) {
        const std::uint32_t others = to < from ? done : count - 1 - done;
        moves_.push_back({sets_.with(rest, others, from), sets_.with(rest, others, to), fare});
      }
    }
  }
}

void TravelModel::tabulate_chances() {
  constexpr std::size_t kLongEnough = 100;
  for (std::size_t crew = 0; crew <= fighters_; ++crew) {
    for (std::size_t intensity = 0; intensity < base_; ++intensity) {
      changes_.push_back(law_.change(intensity, static_cast<double>(crew)));
    }
  }
  while (tile_ < std::min(kLongEnough, configurations_)) {
    tile_ *= base_;
  }
  const std::size_t width = kernels::padded(tile_);
  for (std::size_t step = 1; step < tile_; step *= base_) {
    for (std::size_t crew = 0; crew <= fighters_; ++crew) {
      std::vector<double>& chances = tile_chances_.emplace_back(3 * width);
      for (std::size_t place = 0; place < tile_; ++place) {
        const Change& change = changes_[crew * base_ + place / step % base_];
        chances[place] = change.drop;
        chances[width + place] = change.stay;
        chances[2 * width + place] = change.grow;
      }
    }
  }
}

std::vector<std::uint8_t> TravelModel::intensities(std::size_t configuration) const {
  std::vector<std::uint8_t> digits(fires_);
  for (std::uint8_t& digit : digits) {
    digit = configuration % base_;
    configuration /= base_;
  }
  return digits;
}

std::size_t TravelModel::configuration_of(std::span<const std::uint8_t> intensities) const {
  std::size_t configuration = 0;
  for (std::size_t fire = fires_; fire-- > 0;) {
    configuration = configuration * base_ + intensities[fire];
  }
  return configuration;
}

/// Reads up to `step` before and after the row, with a chance of 0.
void TravelModel::expect_along(std::size_t fire, std::size_t step, std::size_t crew,
                               const double* in, double* out) const {
  const std::size_t run = std::max(step, tile_);
  for (std::size_t start = 0, intensity = 0; start < configurations_; start += run) {
    const kernels::Fates fates{in + start - step, in + start, in + start + step};
    if (step < tile_) {
      const double* chances = tile_chances_[fire * (fighters_ + 1) + crew].data();
      const std::size_t width = kernels::padded(tile_);
      kernels::expect(fates, {chances, chances + width, chances + 2 * width}, run, out + start);
    } else {
      const Change& change = changes_[crew * base_ + intensity];
      kernels::expect(fates, change.drop, change.stay, change.grow, run, out + start);
      intensity = intensity + 1 == base_ ? 0 : intensity + 1;
    }
  }
}

void TravelModel::work_in_place(const Numbers& values, std::size_t threads,
                                Numbers& settled) const {
  const std::size_t parts = std::min(threads, placements());
  const std::size_t margin = kernels::padded(configurations_ / base_) + kernels::kPadding;
  parallel_for(parts, parts, [&](std::size_t part) {
    const Numbers scratch(2 * stride() + 3 * margin);
    double* in = &scratch[margin];
    double* out = in + stride() + margin;
    for (std::size_t placement = part; placement < placements(); placement += parts) {
      std::copy_n(&values[placement * stride()], stride(), in);
      for (std::size_t fire = 0, step = 1; fire < fires_; ++fire, step *= base_) {
        expect_along(fire, step, crews(placement)[fire], in, out);
        std::swap(in, out);
      }
      // What the last vector wrote past the end depends on its width.
      std::fill(in + configurations_, in + stride(), 0.0);
      kernels::add_discounted(damage_.data(), law_.discount(), in, stride(),
                              &settled[placement * stride()]);
    }
  });
}

double TravelModel::move_first(const Numbers& settled, std::size_t threads, Numbers& values) const {
  const std::size_t blocks = stride() / kernels::kBlock;
  std::vector<double> changes(std::min(threads, blocks));
  const std::size_t parts = changes.size();
  parallel_for(parts, parts, [&](std::size_t part) {
    const Numbers scratch(placements() * kernels::kBlock);
    for (std::size_t block = part * blocks / parts; block < (part + 1) * blocks / parts; ++block) {
      const std::size_t start = block * kernels::kBlock;
      changes[part] =
          std::max(changes[part], kernels::relax(&settled[start], placements(), stride(), moves_,
                                                 scratch.data(), &values[start]));
    }
  });
  return std::ranges::max(changes);
}

}  // namespace muster::fire
