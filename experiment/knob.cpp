#include "experiment/knob.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/names.h"

namespace muster {
namespace {

const Value* part_at(const Value& value, std::string_view path) {
  if (path.empty()) {
    return &value;
  }
  const std::string step(path.substr(1, path.find('.', 1) - 1));
  const Value* part = value.find(step);
  for (std::size_t index = 0; value.is<Value::List>() && index < value.list().size(); ++index) {
    part = step == std::to_string(index) ? &value.list()[index] : part;
  }
  return part == nullptr ? nullptr : part_at(*part, path.substr(step.size() + 1));
}

}  // namespace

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
  const Value* start = part_at(resolved.at(owner), std::string_view(name).substr(owner.size()));
  if (start != nullptr && start->is<Value::List>()) {
    resolved.reject(owner, fmt::format("name one number of the list, as in {}.0", name));
  }
  if (start == nullptr || !start->is_number() || name == "seed" || name == "trials") {
    resolved.reject(owner, fmt::format("{} is not a number that can be tuned", name));
  }
  const auto declared = std::ranges::find(keys, owner, &Key::name);
  const Key key = declared == keys.end() ? Key() : *declared;
  return {name, *start, key.low, key.high};
}

}  // namespace muster
