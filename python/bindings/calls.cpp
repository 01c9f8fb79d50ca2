#include "python/bindings/calls.h"

#include "base/error.h"
#include "model/lane_error.h"

namespace muster::python {

void throw_as_ours(const nb::python_error& error) {
  const nb::module_ loading = nb::module_::import_("muster._loading");
  // A path in it need not be UTF-8.
  const auto text = nb::cast<nb::bytes>(
      loading.attr("explain")(error.value()).attr("encode")("utf-8", "backslashreplace"));
  if (error.matches(loading.attr("InputError"))) {
    throw InputError(text.c_str());
  }
  if (nb::hasattr(error.value(), "muster_lane")) {
    throw LaneError(nb::cast<std::uint32_t>(error.value().attr("muster_lane")), text.c_str());
  }
  throw PolicyError(text.c_str());
}

Held hold(nb::object object) {
  return {new nb::object(std::move(object)), [](const nb::object* held) {
            const nb::gil_scoped_acquire gil;
            delete held;
          }};
}

}  // namespace muster::python
