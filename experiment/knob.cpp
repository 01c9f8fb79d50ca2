#include "experiment/knob.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/names.h"
#include "base/value_path.h"

namespace muster {

Value Knob::value_of(double number) const { return whole() ? Value(std::llround(number)) : number; }

double Knob::moved(double from, double share) const {
  const double step = share * (from == 0 ? 1 : std::abs(from));
  const double to = whole() ? from + std::copysign(std::max(std::round(std::abs(step)), 1.0), step)
                            : std::stod(fmt::format("{:.6g}", from + step));
  return std::clamp(to, low, high);
}

Knob find_knob(const std::vector<Key>& keys, const Settings& resolved, const std::string& name) {
  std::string owner = name;
  while (!resolved.has(owner) && owner.find('.') != std::string::npos) {
    owner.erase(owner.rfind('.'));
  }
  if (!resolved.has(owner)) {
    const bool known =
        name.starts_with("params.") || std::ranges::count(keys, name, &Key::name) > 0;
    throw InputError(
        known ? fmt::format("{0} has no value to start from; add {0}=NUMBER", name)
              : fmt::format("{}: unknown key{}", name, did_you_mean(name, names_of(keys))));
  }
  Value whole = resolved.at(owner);
  const Value& start = part_of(whole, name.substr(std::min(name.size(), owner.size() + 1)));
  if (start.is<Value::List>()) {
    resolved.reject(owner, fmt::format("name one number of the list, as in {}.0", name));
  }
  if (!start.is_number() || name == "seed" || name == "trials") {
    resolved.reject(owner, fmt::format("{} is not a number that can be tuned", name));
  }
  const auto declared = std::ranges::find(keys, owner, &Key::name);
  const Key key = declared == keys.end() ? Key() : *declared;
  return {name, start, key.low, key.high};
}

}  // namespace muster
