// A sweep in parts that run apart, and how they are put together again. Errors throw config::InputError.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/explore/records.h"
#include "sim/report/output_folder.h"

namespace aivsim::explore {

inline constexpr const char* kShardName = "sweep.shard";
inline constexpr uint64_t kMaxShards = 10'000;

// From "K/N".
Share parse_share(const std::string& text);
std::vector<uint64_t> points_of(const Share& share, const Grid& grid);

// OUT/shard-K-of-N
std::filesystem::path shard_folder(const std::filesystem::path& out, const Share& share);
// Commits it.
void write_shard(const SweepRecord& shard, report::OutputFolder& folder);

// Each path is a shard's file, its folder, or a folder of such folders. Together they must hold each shard of one sweep
// once.
Table merge_shards(const std::vector<std::filesystem::path>& paths);

}  // namespace aivsim::explore
