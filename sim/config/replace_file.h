#pragma once

#include <filesystem>
#include <string_view>

namespace aivsim::config {

// Gives a file, which need not exist, new content; or throws InputError and leaves it as it was. Symbolic links and
// permissions are kept.
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace aivsim::config
