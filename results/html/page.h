#pragma once

#include <string>
#include <vector>

#include "model/value.h"

namespace muster {

/// An HTML file that needs no other file and no network.
struct Page {
  /// Folders of results/html/, whose markup, styles and scripts go in, in this order.
  std::vector<std::string> parts;
  Value data;                      ///< What `pageData()` returns.
  std::vector<std::string> blobs;  ///< Each from a `Blob`; what `pageBlob(index)` unpacks.

  std::string html() const;
};

}  // namespace muster
