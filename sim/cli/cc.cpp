#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/parsers.hpp>

#include "sim/cli/command.h"
#include "sim/config/chip_file.h"
#include "sim/config/input_error.h"
#include "sim/runtime/process.h"
#include "sim/runtime/program_link.h"
#include "sim/runtime/toolchain.h"

namespace aivsim::cli {
namespace {

using Texts = std::vector<std::string>;

constexpr const char* kUsage = R"(Usage: aivsim cc FILE... [OPTIONS]

Compiles and links kernels and host code for the simulator, with the host's C++ compiler ($CXX).
Run the program directly, or with 'aivsim exec PROGRAM' to give it options.

Options:
  --npu-arch=ARCH         dav-2201 (the default) or dav-3510; the program runs on 910B1 or 950PR
  --npu-soc=CHIP          a particular chip, such as Ascend910B4
  --cce-auto-sync=on|off  automatic synchronisation of Ascend C calls (default on)
  -x asc                  the following files are Ascend C, whatever their extension
  -c, -dc                 make an object file
  -shared, -lib           make a shared or a static library
  --print-cmake-prefix    print the folder for CMAKE_PREFIX_PATH that provides find_package(ASC)
  @FILE                   read more arguments from FILE

The host compiler's usual options work too: -o, -D, -I, -l, -O2, -g, -MD, -fsanitize=address...
)";

Texts expand_response_files(const Texts& arguments) {
  Texts expanded;
  for (const std::string& argument : arguments) {
    const bool is_file = argument.starts_with('@') && std::filesystem::is_regular_file(argument.substr(1));
    const Texts words = is_file ? boost::program_options::split_unix(runtime::read_text(argument.substr(1)), " \t\r\n")
                                : Texts{argument};
    expanded.insert(expanded.end(), words.begin(), words.end());
  }
  return expanded;
}

int cc(const Texts& given) {
  const Texts arguments = expand_response_files(given);
  const auto has = [&](std::string_view option) { return std::ranges::count(arguments, option) != 0; };
  if (has("--help") || has("-help") || has("-h")) {
    fmt::print("{}", kUsage);
  } else if (has("--version")) {
    fmt::print("aivsim cc {}, using {}\n", AIVSIM_VERSION, fmt::join(runtime::host_compiler(), " "));
  } else if (has("--print-cmake-prefix")) {
    fmt::print("{}\n", runtime::toolkit_folder().string());
  } else {
    const auto request = runtime::CompileRequest::parse(arguments);
    if (request.inputs.empty()) throw config::InputError("cc has no input file; see 'aivsim cc --help'");
    const config::Chip chip = config::load_chip(request.chip.empty() ? runtime::kDefaultChip : request.chip);
    const runtime::WorkFolder work;
    runtime::Toolchain(request, chip.generation, work.path()).run();
  }
  return kPassed;
}

const Command kCc("cc", "the compiler driver, for build systems", cc);

}  // namespace
}  // namespace aivsim::cli
