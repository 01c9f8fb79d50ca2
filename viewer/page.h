#pragma once

#include <string>
#include <vector>

#include "base/value.h"

namespace muster {

/// An HTML file that needs no other file and no network.
struct Page {
  /// Folders of viewer/, whose markup, styles and scripts go in, in this order.
  std::vector<std::string> parts;
  Value data;                      ///< What `pageData()` returns.
  std::vector<std::string> blobs;  ///< Each from a `Blob`; what `pageBlob(index)` unpacks.

  std::string html() const;
};

}  // namespace muster
