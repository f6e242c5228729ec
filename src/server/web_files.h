#pragma once

#include <string_view>
#include <vector>

namespace vidask::server {

struct WebFile {
  std::string_view path;  // Such as "/pages/video.js".
  std::string_view text;
};

// All of web/, and the styles that reports use as /styles/page.css.
std::vector<WebFile> web_files();

}  // namespace vidask::server
