#pragma once

#include <string>
#include <vector>

#include "base/value.h"

namespace muster {

/// An HTML file that needs no other file and no network.
struct Page {
  /// Folders of viewer/, whose markup, styles and scripts go in, in this order.
  std::vector<std::string> parts;
  std::string script;              ///< JavaScript that follows theirs.
  Value data;                      ///< What `pageData()` returns.
  std::vector<std::string> blobs;  ///< Each from a `Blob`; what `pageBlob(index)` unpacks.
  bool served = false;             ///< Whether it may talk to the server that it came from.

  std::string html() const;
};

}  // namespace muster
