#include "results/storage/stored_trials.h"

#include <stdexcept>

namespace muster {

TrialResult StoredTrials::Reader::next() {
  while (true) {
    if (std::optional<TrialResult> result = order_.pop()) {
      return std::move(*result);
    }
    if (std::optional<TrialResult> result = cursor_ ? cursor_->next() : std::nullopt) {
      order_.add(std::move(*result));
    } else if (parts_opened_ < stored_.journals_.size()) {
      cursor_ = stored_.journals_[stored_.plan_.shard_of(cell_, parts_opened_++) - 1].read(cell_);
    } else {
      throw std::runtime_error("the sweep ended before all its trials had finished");
    }
  }
}

Effort StoredTrials::effort() const {
  Effort sum;
  for (const Journal& journal : journals_) {
    sum += journal.effort();
  }
  return sum;
}

LogNames StoredTrials::log_names() const {
  LogNames all;
  for (const Journal& journal : journals_) {
    all.add(journal.log_names());
  }
  return all;
}

}  // namespace muster
