#pragma once

#include <string>
#include <string_view>

namespace aivsim::config {

// With its control characters written as \x1b, so that a terminal shows them rather than obeys them.
std::string printable(std::string_view text);

}  // namespace aivsim::config
