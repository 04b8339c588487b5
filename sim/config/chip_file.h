#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/config/chip.h"

namespace aivsim::config {

// One number of a chip, changed for one run: {"ub.bytes", "262144"}. The value is JSON.
struct ChipSetting {
  std::string key, value;
};

// `chip` is a built-in chip's name in any accepted spelling, or a chip file's path relative to `folder`.
// Throws InputError.
Chip load_chip(const std::string& chip, const std::vector<ChipSetting>& settings = {},
               const std::filesystem::path& folder = {});

std::vector<std::string> builtin_chip_names();

// The dotted keys of the numbers that every chip file has. Rows of the cost table are under "costs.".
std::vector<std::string> chip_keys();

}  // namespace aivsim::config
