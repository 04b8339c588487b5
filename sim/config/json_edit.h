// Changing one value of a user's JSON file while every other byte, comments included, stays as it is.
#pragma once

#include "sim/config/json_file.h"

namespace aivsim::config {

// The document of `top`, with `text` as the value at a path of keys. Missing members are added after the last one.
JsonValue with_member_text(const JsonValue& top, const std::vector<std::string>& keys, std::string text);

// Gives an existing file new content, or throws InputError and leaves it whole. Links and permissions are kept.
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace aivsim::config
