// Built programs, kept per user. Files appear by renaming and are never changed, so parallel runs need no lock.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace aivsim::runtime {

// What a build's result depends on, besides its settings.
struct BuildInputs {
  std::set<std::string> files;    // that were read
  std::set<std::string> folders;  // where a new file could take the place of one of them
};

class BuildCache {
 public:
  static constexpr uint64_t kDefaultLimitBytes = uint64_t{512} << 20;

  // $XDG_CACHE_HOME/aivsim or ~/.cache/aivsim; if that cannot be written, a private folder among the temporary files.
  static std::filesystem::path user_folder();

  explicit BuildCache(std::filesystem::path folder, uint64_t limit_bytes = kDefaultLimitBytes)
      : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

  const std::filesystem::path& folder() const { return folder_; }

  // The product of these settings and of the inputs as they are now.
  std::optional<std::filesystem::path> find(const std::vector<std::string>& settings) const;

  // Moves `product`, which is in a temporary folder inside the cache, to its place. If an input has changed since
  // `started`, it is unknown which version was compiled, and find() will never return the product.
  std::filesystem::path store(const std::vector<std::string>& settings, const BuildInputs& inputs,
                              const std::filesystem::path& product, std::filesystem::file_time_type started) const;

 private:
  void trim() const;

  std::filesystem::path folder_;
  uint64_t limit_bytes_;
};

}  // namespace aivsim::runtime
