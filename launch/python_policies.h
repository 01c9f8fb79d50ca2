#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "launch/python_code.h"
#include "model/scenario/registry.h"
#include "model/scenario/scenario.h"

// Policies named `file.py:Class`. A scenario only reads the file, so results open without it
// running.
namespace muster {

struct PythonName {
  std::string file;
  std::string class_name;

  /// The file's name in the `code` table, in which it travels with the settings.
  std::string module() const { return code_name(file); }
  std::string code_key() const { return "code." + module(); }
};

/// Nothing if it is the name of another kind of policy.
std::optional<PythonName> split_python_name(const std::string& name);

/// How a program gets at Python.
struct PythonRuntime {
  std::string interpreter;
  /// The words that start `muster` under Python, on this host.
  std::function<std::vector<std::string>()> program;
  std::function<PolicyFactory(const std::string& name, const Settings& shared)> build;
};

/// For a program without an interpreter. It starts $MUSTER_PYTHON, or else the `muster-python`
/// that `./dev python` puts beside it, or else `python3`.
PythonRuntime outside_python();

PolicyLoader python_loader(PythonRuntime runtime);

/// If this policy of the scenario is in Python, loads its file on this host, in a process of its
/// own and once for each class. Throws InputError if it cannot play, or cannot save or load as
/// asked.
void check_python_policy(const Scenario& scenario, const PolicySpec& policy, bool saving);

}  // namespace muster
