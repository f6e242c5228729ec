#include "formats/folding.h"

#include <cstdint>
#include <cstdlib>
#include <memory>

#include <utf8proc.h>

#include "base/text.h"

namespace vidask {

std::string folded(std::string_view text) {
  constexpr int options = UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
  std::uint8_t* made = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const std::uint8_t*>(text.data()), std::ssize(text), &made,
                                 static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<std::uint8_t, void (*)(void*)> owner(made, std::free);
  return size < 0 ? lower_case(text) : std::string(made, made + size);
}

}  // namespace vidask
