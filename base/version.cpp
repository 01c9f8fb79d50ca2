#include "base/version.h"

namespace muster {

const std::string& muster_version() {
  static const std::string version = MUSTER_VERSION;
  return version;
}

}  // namespace muster
