#include "base/value_path.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/error.h"

namespace muster {

Value& part_of(Value& value, std::string_view path) {
  if (path.empty()) {
    return value;
  }
  const std::string_view step = path.substr(0, path.find('.'));
  const std::string_view rest = path.substr(std::min(path.size(), step.size() + 1));
  if (value.is<Value::Table>()) {
    return part_of(value[step], rest);
  }
  std::size_t index = 0;
  const auto [stop, error] = std::from_chars(step.begin(), step.end(), index);
  if (!value.is<Value::List>() || error != std::errc() || stop != step.end() ||
      index >= value.list().size()) {
    throw InputError(fmt::format("{} has no item \"{}\"", to_toml(value), step));
  }
  return part_of(value.list()[index], rest);
}

}  // namespace muster
