#include <nanobind/stl/map.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "base/version.h"
#include "launch/muster.h"
#include "launch/processes/child.h"
#include "launch/processes/forker.h"
#include "launch/python_policies.h"
#include "python/bindings/bindings.h"
#include "python/bindings/values.h"

namespace muster::python {
namespace {

std::vector<std::pair<const char*, void (*)(nb::module_&)>>& domain_helpers() {
  static std::vector<std::pair<const char*, void (*)(nb::module_&)>> helpers;
  return helpers;
}

/// The words that start `muster` under this interpreter.
Words own_words() {
  return {nb::cast<std::string>(nb::module_::import_("sys").attr("executable")), "-P", "-m",
          "muster"};
}

/// The `muster` command. `native` starts it again without Python.
int run_command(const std::vector<nb::bytes>& arguments, const std::string& native) {
  Registry registry = registry_under_python();
  for (PolicySpec& policy : registry.policies) {
    policy.program = [&] { return Words{native}; };
  }
  const Words self = own_words();
  std::vector<const char*> argv{"muster"};
  std::ranges::transform(arguments, std::back_inserter(argv), &nb::bytes::c_str);
  const nb::gil_scoped_release release;
  return muster::main(static_cast<int>(argv.size()), argv.data(), registry, self);
}

Spaces spaces_of(const Settings& settings) {
  static const Registry registry = builtin_registry();
  const DomainSpec& domain = registry.domain(settings.text("domain"));
  return domain.spaces ? domain.spaces(settings) : Spaces();
}

void bind_spaces(nb::module_& module) {
  nb::class_<Spaces>(module, "Spaces")
      .def_static("of", spaces_of)
      .def_ro("observation_size", &Spaces::observation_size)
      .def_ro("state_size", &Spaces::state_size)
      .def_ro("action_low", &Spaces::action_low)
      .def_ro("action_high", &Spaces::action_high)
      .def_ro("has_goal", &Spaces::has_goal)
      .def("choices", [](const Spaces& self, std::size_t observation_size) {
        return self.choices && self.decode ? self.choices(observation_size) : 0;
      });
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

DomainHelpers::DomainHelpers(const char* domain, void (*bind)(nb::module_&)) noexcept {
  domain_helpers().emplace_back(domain, bind);
}

Registry registry_under_python() {
  Registry registry = builtin_registry();
  registry.loaders = {python_loader({.interpreter = own_words().front(),
                                     .program = [self = own_words()] { return self; },
                                     .build = build_policy})};
  return registry;
}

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
  module.def("is_forker", is_forker);
  module.def("fork_workers", [](const nb::callable& fork) {
    return fork_workers([&] { return nb::cast<pid_t>(fork()); });
  });
  module.def(
      "to_toml",
      [](nb::handle value, const std::string& key) { return to_toml(from_python(value, key)); },
      nb::arg("value").none(), nb::arg("key"));
  module.def("split_key", [](const std::string& key) { return split_key(key); });
  module.def("join_key", join_key);
  bind_settings(module);
  bind_spaces(module);
  bind_episodes(module);
  bind_results(module);
  for (const auto& [domain, bind] : domain_helpers()) {
    const std::string name = std::string("muster.") + domain + "._native";
    auto helpers = nb::borrow<nb::module_>(PyImport_AddModule(name.c_str()));
    bind(helpers);
  }
}
