#pragma once

#include <functional>
#include <string>

#include "model/scenario/settings.h"

// Hooks for `Key::needs`.
namespace muster::fire {

using Needs = std::function<std::string(const Settings&)>;

inline Needs above_zero(const std::string& key) {
  return
      [key](const Settings& settings) { return settings.number(key) > 0 ? "" : key + " above 0"; };
}

inline Needs set_to(const std::string& key, const std::string& choice) {
  return [=](const Settings& settings) {
    return settings.text(key) == choice ? "" : key + "=" + choice;
  };
}

inline Needs both(const Needs& first, const Needs& second) {
  return [=](const Settings& settings) {
    const std::string lack = first(settings);
    return lack.empty() ? second(settings) : lack;
  };
}

inline std::string limited_sight(const Settings& settings) {
  return settings.text("fire.setting") == "global" ? "fire.setting=local or walking" : "";
}

}  // namespace muster::fire
