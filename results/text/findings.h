#pragma once

#include <string>

#include "base/value.h"

// The summary of a reproduction as people read it: our values beside the published, and verdicts.
namespace muster {

std::string findings_text(const Value& summary);
std::string findings_markdown(const Value& summary);

}  // namespace muster
