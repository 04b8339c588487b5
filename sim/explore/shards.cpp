#include "sim/explore/shards.h"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "sim/config/input_error.h"
#include "sim/config/names.h"
#include "sim/config/parse_number.h"

namespace aivsim::explore {
namespace {

namespace fs = std::filesystem;
using config::InputError;

constexpr std::string_view kTitle = "aivsim sweep shard";

std::set<fs::path> shard_files(const fs::path& path) {
  if (!fs::exists(path)) throw InputError(fmt::format("{}: there is no such file or folder", path.string()));
  if (!fs::is_directory(path)) return {path};
  std::set<fs::path> files;
  const auto look_in = [&](const fs::path& folder) {
    std::error_code unreadable;
    if (fs::exists(folder / kShardName, unreadable)) files.insert(folder / kShardName);
  };
  look_in(path);
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) look_in(entry);
  return files;
}

SweepRecord read_shard(const fs::path& file) {
  std::ifstream input;
  if (fs::is_regular_file(file)) input.open(file);
  std::string title(kTitle.size(), '\0'), line;
  input.read(title.data(), std::ssize(title));
  if (title != kTitle) throw InputError(fmt::format("{}: cannot be read as a shard of a sweep", file.string()));
  std::getline(input >> std::ws, line);
  std::optional<SweepRecord> shard = decode_sweep(line);
  if (!shard)
    throw InputError(fmt::format("{}: it has been cut short or changed; run that shard again", file.string()));
  return *std::move(shard);
}

// "2, 5-7"
std::string missing_from(const std::map<uint64_t, fs::path>& present, uint64_t count) {
  std::vector<std::string> runs;
  for (uint64_t first = 1; first <= count; ++first) {
    if (present.contains(first)) continue;
    uint64_t last = first;
    while (last < count && !present.contains(last + 1)) ++last;
    runs.push_back(first == last ? fmt::to_string(first) : fmt::format("{}-{}", first, last));
    first = last;
  }
  return fmt::to_string(fmt::join(runs, ", "));
}

class Merger {
 public:
  void add(const fs::path& file) {
    SweepRecord shard = read_shard(file);
    if (origins_.empty()) {
      whole_ = shard;
      first_ = file;
    }
    const auto refuse = [&](const fs::path& other, const std::string& cause) {
      throw InputError(fmt::format("{} and {} {}", other.string(), file.string(), cause));
    };
    if (shard.share.count != whole_.share.count) {
      refuse(first_, fmt::format("do not match: they are one of {} shards and one of {}", whole_.share.count,
                                 shard.share.count));
    }
    if (shard.job_hash != whole_.job_hash) refuse(first_, "do not match: their jobs, sweeps or options differ");
    if (shard.simulator_hash != whole_.simulator_hash)
      refuse(first_, "do not match: different builds of aivsim ran them");
    if (const auto name = join(whole_.files, shard.files)) {
      refuse(readers_.at(*name), fmt::format("do not match: they read different versions of {}", *name));
    }
    for (const auto& [name, hash] : shard.files) readers_.emplace(name, file);
    if (const auto [earlier, is_new] = origins_.emplace(shard.share.number, file); !is_new) {
      refuse(earlier->second,
             fmt::format("are duplicates: both are shard {}/{}", shard.share.number, shard.share.count));
    }
    whole_.table.rows.merge(shard.table.rows);
  }

  Table finish() {
    const uint64_t count = whole_.share.count;
    if (origins_.size() < count) {
      throw InputError(fmt::format("{} of the {} shards {} missing or unfinished: {}", count - origins_.size(), count,
                                   count - origins_.size() == 1 ? "is" : "are", missing_from(origins_, count)));
    }
    return std::move(whole_.table);
  }

 private:
  SweepRecord whole_;
  fs::path first_;
  std::map<uint64_t, fs::path> origins_;     // of each shard
  std::map<std::string, fs::path> readers_;  // the first shard that read each input
};

}  // namespace

Share parse_share(const std::string& text) {
  const auto whole_number = [](const std::string& digits) {
    return config::parse_number<uint64_t>(digits).value_or(0);
  };
  const size_t slash = text.find('/');
  const Share share{whole_number(text.substr(0, slash)), slash == text.npos ? 0 : whole_number(text.substr(slash + 1))};
  if (share.number == 0 || share.number > share.count || share.count > kMaxShards) {
    throw InputError(fmt::format("--shard takes K/N, with K from 1 to N and N at most {}, not {}", kMaxShards,
                                 config::in_quotes(text)));
  }
  return share;
}

std::vector<uint64_t> points_of(const Share& share, const Grid& grid) {
  std::vector<uint64_t> points;
  for (uint64_t point = share.number - 1; point < grid.points(); point += share.count) points.push_back(point);
  return points;
}

fs::path shard_folder(const fs::path& out, const Share& share) {
  return out / fmt::format("shard-{}-of-{}", share.number, share.count);
}

void write_shard(const SweepRecord& shard, report::OutputFolder& folder) {
  folder.stage(kShardName).write(fmt::format("{}\n{}", kTitle, encode(shard)));
  folder.commit();
}

Table merge_shards(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) std::ranges::copy(shard_files(path), std::back_inserter(files));
  if (files.empty()) throw InputError(fmt::format("{}: there is no finished shard here", paths.front().string()));
  Merger merger;
  for (const fs::path& file : files) merger.add(file);
  return merger.finish();
}

}  // namespace aivsim::explore
