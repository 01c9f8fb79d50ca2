#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/registry.h"

// Policies named `file.py:Class`. Nothing here runs the file: only the processes that play it do.
namespace muster {

struct PythonName {
  std::string file;
  std::string class_name;

  /// The key under which the file travels with the settings.
  std::string code_key() const;
};

/// Nothing if it is the name of another kind of policy.
std::optional<PythonName> split_python_name(const std::string& name);

/// How a program gets at Python.
struct PythonRuntime {
  /// The words that start `muster` under Python, on this host.
  std::function<std::vector<std::string>()> program;
  std::function<PolicyFactory(const std::string& name, const Settings& shared)> build;
};

/// For a program without an interpreter. It starts $MUSTER_PYTHON, or else the `muster-python`
/// that `./dev python` puts beside it, or else `python3`.
PythonRuntime outside_python();

PolicyLoader python_loader(PythonRuntime runtime);

}  // namespace muster
