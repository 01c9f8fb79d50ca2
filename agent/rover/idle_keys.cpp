#include "agent/rover/idle_keys.h"

#include "base/limits.h"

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

/// The first key that is set and bears only on messages; empty without one.
std::string key_of_messages(const Settings& settings) {
  if (settings.count("radio.max_bytes") < limits::kMessageBytes) {
    return "radio.max_bytes";
  }
  for (const char* key : {"radio.delay", "radio.capacity"}) {
    if (settings.count(key) > 0) {
      return key;
    }
  }
  return settings.count("radio.rounds") > 1 ? "radio.rounds" : "";
}

}  // namespace

std::string needs_learning(const Settings& settings) {
  return settings.flag("rover.frozen") ? "rover.frozen=false" : "";
}

std::string warn_of_idle_radio(const Settings& settings) {
  const std::string cause = why_rewards_ignore_the_radio(settings);
  if (cause.empty() ||
      (settings.text("radio.model") == "all" && settings.number("radio.loss") == 0)) {
    const std::string key = key_of_messages(settings);
    return key.empty() ? "" : key + " has no effect on evolve or ccea, which send no messages";
  }
  return "with " + cause + ", the radio has no effect on evolve or ccea, which send no messages";
}

std::string warn_of_idle_rounds(const Settings& settings) {
  return settings.count("radio.rounds") > 1
             ? "radio.rounds has no effect on gradient, which sends once a tick"
             : "";
}

}  // namespace muster::rover
