#include "viewer/player_page.h"

namespace muster {

Page player_page(const RecordingHeader& header, const std::string& script, const Scenery& scenery) {
  Value::Table settings;
  for (const auto& [key, entry] : header.settings.entries()) {
    settings.emplace_back(key, entry.value);
  }
  Value::List fates;
  for (const std::string_view name : kFateNames) {
    fates.emplace_back(std::string(name));
  }
  return {.parts = {"common", "replay"},
          .script = script,
          .data = Value::Table{{"settings", settings},
                               {"toml", header.settings.to_toml()},
                               {"setting", header.setting},
                               {"noun", header.agent_noun},
                               {"slots", header.slots()},
                               {"orders", header.central},
                               {"metric", header.metric},
                               {"curveLabel", header.curve_label},
                               {"curveStride", header.curve_stride},
                               {"actionSize", header.action_size},
                               {"fates", fates},
                               {"trials", Value::List()},
                               {"scenery", scenery.fixed}}};
}

Value describe_result(const TrialResult& result) {
  return Value::Table{{"value", result.values.empty() ? Value() : result.values[0]},
                      {"degraded", result.degraded},
                      {"curve", Value::list_of(result.curve)}};
}

std::string notice_of(const TrialResult& result) {
  return std::string(result.finished ? "" : "The step limit ended this trial. ") +
         (result.degraded ? "Degraded: a fault that was not planned cost some answers. " : "");
}

}  // namespace muster
