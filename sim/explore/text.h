// Users' text, made fit for where it is shown.
#pragma once

#include <string>
#include <string_view>

namespace aivsim::explore {

// Bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(std::string_view text);

// For an element's content or an attribute's value. Characters that XML cannot hold become U+FFFD.
std::string xml_text(std::string_view text);

}  // namespace aivsim::explore
