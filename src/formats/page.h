#pragma once

#include <string>
#include <string_view>

namespace vidask {

// Each makes any text stand for itself. HTML's serves in an element or a quoted attribute; the other two give one line,
// which may stand in a table's cell.
std::string html_text(std::string_view text);
std::string markdown_text(std::string_view text);
std::string latex_text(std::string_view text);

// `type` is such as "image/jpeg".
std::string data_url(std::string_view type, std::string_view bytes);

// A whole page with the styles of page.css, which the browser forbids to load anything. `title` is text, and the other
// three are code.
std::string html_page(std::string_view title, std::string_view body, std::string_view style = "",
                      std::string_view script = "");

}  // namespace vidask
