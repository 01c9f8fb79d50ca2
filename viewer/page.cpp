#include "viewer/page.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "base/assets.h"
#include "base/version.h"

namespace muster {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Muster</title>
)";

/// Appends each asset of the folders that has this ending, between `before` and `after`.
void append_assets(std::string& html, const std::vector<std::string>& parts,
                   std::string_view ending, std::string_view before, std::string_view after) {
  for (const std::string& part : parts) {
    for (const Asset& file : assets()) {
      if (file.path.starts_with("viewer/" + part + "/") && file.path.ends_with(ending)) {
        html.append(before).append(file.content).append(after);
      }
    }
  }
}

/// Without padding, which browsers do not need.
void append_base64(std::string& html, std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Letters = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::copy(Letters(bytes.begin()), Letters(bytes.end()), std::back_inserter(html));
}

}  // namespace

std::string Page::html() const {
  std::string html(kHead);
  html += R"(<meta name="generator" content="muster )" + muster_version() + "\">\n";
  html += fmt::format(R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none';
  img-src data: blob:; style-src 'unsafe-inline'; script-src 'unsafe-inline' 'unsafe-eval';
  connect-src '{}'">
)",
                      served ? "self" : "none");
  append_assets(html, parts, ".css", "<style>\n", "</style>\n");
  html += "</head>\n<body>\n";
  append_assets(html, parts, ".html", "", "");
  // Without "<", nothing that a user wrote can end the element.
  html += R"(<script type="application/json" id="data">)" +
          boost::replace_all_copy(to_json(data), "<", "\\u003c") + "</script>\n";
  for (const std::string& blob : blobs) {
    html += R"(<script type="text/plain" class="blob">)";
    append_base64(html, blob);
    html += "</script>\n";
  }
  append_assets(html, parts, ".js", "<script>\n\"use strict\";\n", "</script>\n");
  html += "<script>\n\"use strict\";\n" + script + "</script>\n";
  html += "</body>\n</html>\n";
  return html;
}

}  // namespace muster
