#include "sim/config/printable.h"

#include <fmt/core.h>

namespace aivsim::config {

std::string printable(std::string_view text, std::string_view kept) {
  std::string shown;
  for (const unsigned char byte : text) {
    // In UTF-8, U+0080 to U+009F.
    const bool upper_control = byte >= 0x80 && byte < 0xA0 && shown.ends_with('\xC2');
    if (upper_control) shown.pop_back();
    const bool is_control = byte < 0x20 || byte == 0x7F || upper_control;
    const auto character = static_cast<char>(byte);
    shown +=
        is_control && kept.find(character) == kept.npos ? fmt::format("\\x{:02x}", byte) : std::string(1, character);
  }
  return shown;
}

}  // namespace aivsim::config
