#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/version.h"
#include "launch/muster.h"
#include "launch/processes/child.h"
#include "launch/python_policies.h"
#include "python/bindings/bindings.h"
#include "python/bindings/values.h"

namespace muster::python {
namespace {

/// The `muster` command. `self` starts it again under Python, and `native` without.
int run_command(const std::vector<nb::bytes>& arguments, const Words& self,
                const std::string& native) {
  Registry registry = builtin_registry();
  for (PolicySpec& policy : registry.policies) {
    policy.program = [&] { return Words{native}; };
  }
  registry.loaders = {python_loader(
      {.interpreter = self.front(), .program = [&] { return self; }, .build = build_policy})};
  std::vector<const char*> argv{"muster"};
  std::ranges::transform(arguments, std::back_inserter(argv), &nb::bytes::c_str);
  const nb::gil_scoped_release release;
  return muster::main(static_cast<int>(argv.size()), argv.data(), registry, self);
}

Words keys_of(const Settings& settings) {
  Words keys;
  for (const auto& [key, entry] : settings.entries()) {
    keys.push_back(key);
  }
  return keys;
}

const Settings::Entry& entry_of(const Settings& settings, const std::string& key) {
  if (!settings.has(key)) {
    throw nb::key_error((key + " is not set, or not shared with policies").c_str());
  }
  return settings.entry(key);
}

nb::bytes file_of(const Settings& settings, const std::string& key) {
  const std::shared_ptr<const std::string>& file = entry_of(settings, key).file;
  if (!file) {
    throw nb::key_error((key + " names no file").c_str());
  }
  return nb::bytes(file->data(), file->size());
}

void bind_settings(nb::module_& module) {
  nb::class_<Settings>(module, "Settings")
      .def("keys", keys_of)
      .def("__iter__", [](const Settings& self) { return nb::iter(nb::cast(keys_of(self))); })
      .def(
          "get",
          [](const Settings& self, const std::string& key, const nb::object& otherwise) {
            return self.has(key) ? to_python(self.at(key)) : otherwise;
          },
          nb::arg("key"), nb::arg("default") = nb::none())
      .def("__contains__",
           [](const Settings& self, const std::string& key) { return self.has(key); })
      .def("__getitem__",
           [](const Settings& self, const std::string& key) {
             return to_python(entry_of(self, key).value);
           })
      .def("__repr__", &Settings::to_toml)
      .def("file", file_of);
}

}  // namespace
}  // namespace muster::python

NB_MODULE(_core, module) {
  using namespace muster;
  using namespace muster::python;
  // Users' modules keep objects of ours until after the interpreter's last collection.
  nb::set_leak_warnings(false);
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<PolicyError> policy_error(module, "PolicyError", PyExc_RuntimeError);
  module.attr("VERSION") = muster_version();
  module.attr("MOST_LANES") = limits::kLanes;
  module.attr("MOST_MESSAGE_BYTES") = limits::kMessageBytes;
  module.def("main", run_command);
  module.def("to_toml", [](nb::handle value) { return to_toml(from_python(value)); });
  bind_settings(module);
  bind_episodes(module);
  bind_city(module);
  bind_fire_views(module);
}
