#pragma once

#include <string>

#include "launch/python_code.h"

namespace muster::pettingzoo {

/// Attaches the user's files, and has a process of its own try the environment out. Sets `agents`
/// and the keys that describe them, so that nobody else has to run the user's code to know them.
void inspect_environment(PythonCode& code, Settings& settings);

/// `file.py:function` without the file's folder, which differs between copies of a scenario.
std::string without_folder(const std::string& function);

}  // namespace muster::pettingzoo
