#include "agent/rover/idle_keys.h"

namespace muster::rover {
namespace {

/// Why the radio cannot change what a learner is taught; empty if it can.
std::string why_rewards_ignore_the_radio(const Settings& settings) {
  const std::string& reward = settings.text("rover.reward");
  if (settings.flag("rover.frozen")) {
    return "rover.frozen=true";
  }
  if (reward == "P" || reward == "random") {
    return "rover.reward=" + reward;
  }
  return settings.flag("rover.reward_by_radio") ? "" : "rover.reward_by_radio=false";
}

}  // namespace

std::string needs_learning(const Settings& settings) {
  return settings.flag("rover.frozen") ? "rover.frozen=false" : "";
}

std::string warn_of_idle_radio(const Settings& settings) {
  const std::string cause = why_rewards_ignore_the_radio(settings);
  if (cause.empty() ||
      (settings.text("radio.model") == "all" && settings.number("radio.loss") == 0)) {
    return "";
  }
  return "with " + cause + ", the radio has no effect on evolve or ccea, which send no messages";
}

}  // namespace muster::rover
