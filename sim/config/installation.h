#pragma once

#include <filesystem>

namespace aivsim::config {

// The folder that holds bin/, lib/, include/aivsim/isa and share/aivsim/chips: the build folder or an installed tree.
// It is found from where libaivsim was loaded, so a tree can be moved.
const std::filesystem::path& installation_prefix();

}  // namespace aivsim::config
