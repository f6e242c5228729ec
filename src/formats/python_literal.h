#pragma once

#include <string>
#include <string_view>

namespace vidask {

// A list as Python or NumPy prints it, which is how pandas leaves one in a CSV cell, respelt as JSON. JSON keeps its
// meaning; any other text gives something that is not JSON.
std::string python_list_as_json(std::string_view literal);

}  // namespace vidask
