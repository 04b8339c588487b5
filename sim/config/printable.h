#pragma once

#include <string>
#include <string_view>

namespace aivsim::config {

// With its control characters written as \x1b, so that a terminal shows them rather than obeys them.
std::string printable(std::string_view text, std::string_view kept = "");

inline std::string printable_lines(std::string_view text) { return printable(text, "\n\t"); }

}  // namespace aivsim::config
