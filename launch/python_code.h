#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "model/scenario/settings.h"

namespace muster {

bool is_python_file(const std::string& path);

/// The name under which a Python file travels in the `code` table.
std::string code_name(const std::string& file);

/// Attaches Python files to settings, as model/scenario/policy_code.h lays out, without running
/// them. It reads each file once, so all the scenarios of a command get the code as it was at the
/// start. Threads may share it.
class PythonCode {
 public:
  /// The interpreter tells the user's own modules from the packages that are installed for it.
  explicit PythonCode(std::string interpreter) : interpreter_(std::move(interpreter)) {}

  /// Attaches the `file` that `key` names, what it imports, and the files of the `code` table.
  /// Throws InputError.
  void attach(Settings& settings, const std::string& key, const std::string& file);

 private:
  struct Imports {
    std::map<std::string, std::string> modules;  ///< Paths, by a name such as `team/nets`.
    Value::List packages;
  };

  void attach_table(Settings& settings);
  std::shared_ptr<const std::string> content(const std::string& path);
  /// `files` are the arguments of python/muster/_imports.py.
  const Imports& imports(const std::vector<std::string>& files);

  std::string interpreter_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const std::string>> contents_;
  std::map<std::vector<std::string>, Imports> imports_;
};

}  // namespace muster
