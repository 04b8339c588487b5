// What the vendor's build does with a kernel's files and a host compiler does not. The files stay as they are.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace aivsim::jobs {

// The structs that a host header defines with BEGIN_TILING_DATA_DEF, as global types. The rest of the header, which
// needs the vendor's graph library, is left out, except for the constants that the structs use.
std::string tiling_structs_of(const std::filesystem::path& header);

// Where the file declares the entry; 1 if that is in a header or a macro.
uint32_t line_of_entry(const std::filesystem::path& file, const std::string& entry);

struct RenamedKernel {
  std::string source, entry;
};

// A kernel may be called `sqrt` or `floor`, because the device has no C library. If this one is, returns the text of
// its file with another name in its declarations and launches.
std::optional<RenamedKernel> rename_library_function(const std::filesystem::path& file, const std::string& entry);

}  // namespace aivsim::jobs
