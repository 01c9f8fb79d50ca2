#include "results/storage/reader.h"

#include <fmt/format.h>

#include "base/error.h"

namespace muster {

const Value& member(const Value& table, std::string_view name) {
  const Value* found = table.find(name);
  if (found == nullptr) {
    throw InputError(fmt::format("\"{}\" is missing", name));
  }
  return *found;
}

std::size_t count_of(const Value& table, std::string_view name) {
  return static_cast<std::size_t>(member(table, name).integer());
}

}  // namespace muster
