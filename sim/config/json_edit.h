// Changing one value of a user's JSON file while every other byte, comments included, stays as it is.
#pragma once

#include "sim/config/json_file.h"

namespace aivsim::config {

// The document of `top`, with `text` as the value at a path of keys. Missing members are added after the last one.
JsonValue with_member_text(const JsonValue& top, const std::vector<std::string>& keys, std::string text);

}  // namespace aivsim::config
