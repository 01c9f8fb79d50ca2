#include "launch/python_policies.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <mutex>

#include "base/error.h"
#include "launch/processes/child.h"

namespace muster {
namespace {

namespace fs = std::filesystem;

/// Whether the class, or a base of it in the same file, lists a base that ends in "Coordinator".
/// The process that plays it checks this against the real class.
bool is_coordinator(std::string_view source, const std::string& class_name) {
  const std::size_t start = source.rfind(fmt::format("class {}(", class_name));
  if (start == std::string_view::npos) {
    return false;
  }
  const std::size_t open = source.find('(', start);
  std::string_view bases = source.substr(open, source.find(')', open) - open);
  for (std::size_t mark = 0; (mark = bases.find_last_of("(,. \t\r\n")) != std::string_view::npos;
       bases = bases.substr(0, mark)) {
    const std::string base(bases.substr(mark + 1));
    if (base.ends_with("Coordinator") ||
        (!base.empty() && is_coordinator(source.substr(0, start), base))) {
      return true;
    }
  }
  return false;
}

std::string interpreter() {
  if (const char* chosen = std::getenv("MUSTER_PYTHON")) {
    return chosen;
  }
  const fs::path beside = fs::read_symlink("/proc/self/exe").replace_filename("muster-python");
  return fs::exists(beside) ? beside.string() : "python3";
}

Words checked_program() {
  // Without -P, a policy called random.py would hide the standard module.
  const Words python{interpreter(), "-P"};
  try {
    output_of(python +
              Words{"-c", "try: import muster._core\nexcept ModuleNotFoundError: exit(1)"});
  } catch (const std::runtime_error&) {
    throw InputError(fmt::format(
        "Python policies need the package muster, and {} cannot import it. Run `./dev python` in "
        "Muster's source folder, or install the package with pip; MUSTER_PYTHON names another "
        "interpreter",
        python.front()));
  }
  return python + Words{"-m", "muster"};
}

Words program() {
  static const Words words = checked_program();
  return words;
}

/// What muster/_vetting.py objects to. The cells of a sweep ask the same from many threads.
std::string objection_of(const Words& command) {
  static std::mutex mutex;
  static std::map<Words, std::string> known;
  const std::scoped_lock lock(mutex);
  if (!known.contains(command)) {
    known.emplace(command, output_of(command));
  }
  return known.at(command);
}

}  // namespace

std::optional<PythonName> split_python_name(const std::string& name) {
  if (is_python_file(name)) {
    throw InputError(fmt::format("name the class too, as in {}:MyPolicy", name));
  }
  const std::size_t colon = name.rfind(':');
  if (colon == std::string::npos || !is_python_file(name.substr(0, colon))) {
    return std::nullopt;
  }
  return PythonName{name.substr(0, colon), name.substr(colon + 1)};
}

PythonRuntime outside_python() {
  return {.interpreter = interpreter(),
          .program = program,
          .build = [](const std::string& name, const Settings&) -> PolicyFactory {
            throw InputError(fmt::format(
                "{} can run in-process only under Python: use `python3 -m muster`", name));
          }};
}

PolicyLoader python_loader(PythonRuntime runtime) {
  const auto code = std::make_shared<PythonCode>(runtime.interpreter);
  return [code, runtime = std::move(runtime)](
             const std::string& domain, const std::string& name) -> std::optional<PolicySpec> {
    const std::optional<PythonName> parts = split_python_name(name);
    if (!parts) {
      return std::nullopt;
    }
    return PolicySpec{
        .domain = domain,
        .name = name,
        .build = std::bind_front(runtime.build, name),
        // Only the class knows what its bytes mean.
        .fingerprint = [](const Settings&) { return "a Python class"; },
        // A Python object with a generator of its own.
        .mind_bytes = [](const Settings&) { return 4096; },
        .needs_processes = true,
        .program = runtime.program,
        .resolve =
            [code, parts = *parts](Settings& settings, const std::string& key, PolicySpec& self) {
              code->attach(settings, key, parts.file);
              self.central = is_coordinator(settings.file(parts.code_key()), parts.class_name);
            }};
  };
}

void check_python_policy(const Scenario& scenario, const PolicySpec& policy, bool saving) {
  const std::optional<PythonName> name = split_python_name(policy.name);
  if (!name) {
    return;
  }
  const bool is_main = policy.name == scenario.settings.text("policy");
  const std::string methods = fmt::format("{} {}", is_main && saving ? "save" : "",
                                          is_main && scenario.loaded ? "load" : "");
  Words command = policy.program() + Words{"--check-policy", name->module(), name->class_name,
                                           policy.central ? "coordinator" : "agent", methods};
  for (const auto& [key, entry] : scenario.settings.entries()) {
    if (key.starts_with("code.") && entry.file) {
      command = std::move(command) + Words{key, entry.value.text()};
    }
  }
  if (const std::string objection = objection_of(command); !objection.empty()) {
    throw InputError(objection);
  }
}

}  // namespace muster
