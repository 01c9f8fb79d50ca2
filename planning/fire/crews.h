#pragma once

#include <span>
#include <vector>

#include "base/rows.h"
#include "planning/fire/forecast.h"

namespace muster::fire {

/// A fire, or a place where there may be one.
struct Task {
  Belief belief;
  std::vector<int> arrivals;  ///< Of the fighters who are not being assigned, ascending.
  double patience = 1;        ///< Scales a fighter's gain once for each step of its delay.
};

/// A task that a fighter could start in `delay` steps.
struct Option {
  int task = 0;
  int delay = 0;
};

constexpr int kNoTask = -1;

/// Lowers the forecast damage by local search, from the tasks in `chosen`, until no fighter gains
/// by moving, nor by taking another's place while that one moves. Each fighter has a row of
/// options. One that no task has a use for ends with kNoTask.
void improve_crews(const Forecast& forecast, std::span<const Task> tasks,
                   const Rows<Option>& options, std::span<int> chosen);

}  // namespace muster::fire
