// KEY.inputs lists what the last build with some settings read. FINGERPRINT.built is the product for those settings and
// one state of those inputs, so undoing an edit finds the earlier product again.
#include "sim/runtime/build_cache.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "sim/config/input_log.h"
#include "sim/report/digest.h"
#include "sim/runtime/process.h"

namespace aivsim::runtime {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr const char *kInputsExtension = ".inputs", *kProductExtension = ".built";
constexpr char kFileMark = 'f', kFolderMark = 'd';
// Another run may be about to start what it has just found.
constexpr auto kSparedAfterUse = 1min;
constexpr auto kAbandonedAfter = 24h;

fs::file_time_type now() { return fs::file_time_type::clock::now(); }

std::string key_of(const std::vector<std::string>& settings) {
  report::Digest digest;
  for (const std::string& setting : settings) digest.add_field(setting);
  return digest.hex();
}

std::string encode(const BuildInputs& inputs) {
  std::string text;
  for (const std::string& file : inputs.files) text += kFileMark + file + '\0';
  for (const std::string& folder : inputs.folders) text += kFolderMark + folder + '\0';
  return text;
}

BuildInputs decode(const std::string& text) {
  BuildInputs inputs;
  std::istringstream stream(text);
  for (std::string entry; std::getline(stream, entry, '\0') && !entry.empty();) {
    (entry[0] == kFileMark ? inputs.files : inputs.folders).insert(entry.substr(1));
  }
  return inputs;
}

// The relative names that the build may have searched for, by their first component.
class SearchedNames {
 public:
  // "a/b/c.h" may have been included as "c.h", "b/c.h" or "a/b/c.h"; libm.so would have been libm.a.
  void add_tails(const std::string& path) {
    add(path);
    for (size_t slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
      add(path.substr(slash + 1));
    }
    const fs::path name = fs::path(path).filename();
    if (name.extension() != ".a" && name.extension() != ".so") return;
    for (const char* extension : {".a", ".so"}) add(fs::path(name).replace_extension(extension));
  }

  // The operands of __has_include, which a build depends on even if they were not there.
  void add_probes(std::string_view source) {
    constexpr std::string_view kProbe = "__has_include";
    for (size_t at = source.find(kProbe); at != source.npos; at = source.find(kProbe, at + 1)) {
      const std::string_view line = source.substr(at, source.find('\n', at) - at);
      const size_t open = line.find_first_of("\"<"), close = line.find_first_of("\">", open + 1);
      if (open != line.npos && close != line.npos) add(std::string(line.substr(open + 1, close - open - 1)));
    }
  }

  // Listing the folder first spares thousands of look-ups.
  std::set<std::string> present_in(const fs::path& folder) const {
    std::set<std::string> heads{".", ".."}, present;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error))
      heads.insert(entry.path().filename());
    for (const std::string& head : heads) {
      const auto names = by_head_.find(head);
      if (names == by_head_.end()) continue;
      for (const std::string& name : names->second) {
        if (fs::is_regular_file(folder / name, error)) present.insert(name);
      }
    }
    return present;
  }

 private:
  void add(const std::string& name) { by_head_[name.substr(0, name.find('/'))].insert(name); }

  std::map<std::string, std::set<std::string>> by_head_;
};

std::string fingerprint(const std::string& key, const BuildInputs& inputs) {
  report::Digest digest;
  digest.add_field(key);
  SearchedNames names;
  for (const std::string& file : inputs.files) {
    config::InputLog::note(file);
    const std::string content = read_text(file);
    digest.add_field(file).add_field(content);
    names.add_tails(file);
    if (!content.starts_with("\177ELF") && !content.starts_with("!<arch>")) names.add_probes(content);
  }
  for (const std::string& folder : inputs.folders) {
    digest.add_field(folder);
    for (const std::string& name : names.present_in(folder)) digest.add_field(name);
  }
  return digest.hex();
}

bool make_writable_folder(const fs::path& folder) {
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK) == 0;
}

}  // namespace

fs::path BuildCache::user_folder() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "aivsim"}, std::pair{"HOME", ".cache/aivsim"}}) {
    const char* const root = std::getenv(variable);
    if (root != nullptr && root[0] == '/' && make_writable_folder(fs::path(root) / below))
      return fs::path(root) / below;
  }
  // What is found here is run, so nobody else may have put it there.
  fs::path folder = fs::temp_directory_path() / fmt::format("aivsim-cache-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw std::runtime_error("there is no folder for compiled kernels; set XDG_CACHE_HOME to one that you can write");
  }
  return folder;
}

std::optional<fs::path> BuildCache::find(const std::vector<std::string>& settings) const {
  const std::string key = key_of(settings);
  const fs::path list = folder_ / (key + kInputsExtension);
  const BuildInputs inputs = decode(read_text(list));
  if (inputs.files.empty()) return std::nullopt;
  const fs::path product = folder_ / (fingerprint(key, inputs) + kProductExtension);
  // The time of a file is that of its last use.
  std::error_code missing;
  fs::last_write_time(list, now(), missing);
  fs::last_write_time(product, now(), missing);
  return missing || fs::is_empty(product) ? std::nullopt : std::optional(product);
}

fs::path BuildCache::store(const std::vector<std::string>& settings, const BuildInputs& inputs, const fs::path& product,
                           fs::file_time_type started) const {
  const std::string key = key_of(settings);
  std::string name = fingerprint(key, inputs);
  const bool changed = std::ranges::any_of(inputs.files, [&](const std::string& file) {
    std::error_code missing;
    const fs::file_time_type written = fs::last_write_time(file, missing);
    return !missing && written > started && written <= now();
  });
  if (changed) name = report::Digest().add_file(product).hex();

  fs::path stored = folder_ / (name + kProductExtension);
  fs::rename(product, stored);
  const fs::path list = product.parent_path() / (key + kInputsExtension);
  write_text(list, encode(inputs));
  fs::rename(list, folder_ / list.filename());
  trim();
  return stored;
}

// Deletes the least recently used files. Errors mean that a parallel run was first.
void BuildCache::trim() const {
  std::multimap<fs::file_time_type, std::pair<fs::path, uint64_t>> by_use;
  uint64_t total = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    std::error_code gone;
    const fs::path& path = entry.path();
    const fs::file_time_type used = entry.last_write_time(gone);
    if (gone) continue;
    if (path.filename().string().starts_with(TemporaryFolder::kPrefix)) {
      if (now() - used > kAbandonedAfter) fs::remove_all(path, gone);
    } else if (path.extension() == kInputsExtension || path.extension() == kProductExtension) {
      const uint64_t bytes = entry.file_size(gone);
      if (gone) continue;
      by_use.emplace(used, std::pair(path, bytes));
      total += bytes;
    }
  }
  for (const auto& [used, file] : by_use) {
    if (total <= limit_bytes_ || now() - used < kSparedAfterUse) break;
    unlink(file.first.c_str());
    total -= file.second;
  }
}

}  // namespace aivsim::runtime
