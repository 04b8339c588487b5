#include "sim/config/installation.h"

#include <dlfcn.h>

namespace aivsim::config {

const std::filesystem::path& installation_prefix() {
  static const std::filesystem::path prefix = [] {
    static const char inside_library = 0;
    Dl_info library{};
    dladdr(&inside_library, &library);
    return std::filesystem::canonical(library.dli_fname).parent_path().parent_path();
  }();
  return prefix;
}

}  // namespace aivsim::config
