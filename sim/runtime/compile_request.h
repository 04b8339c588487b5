// A compiler's command line, the vendor's options included, sorted by the step that needs each part.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace aivsim::runtime {

enum class Language : uint8_t {
  none,  // not a source: an object, a library or a linker option
  cpp,
  asc,  // C++ that knows the device's qualifiers and types before any #include
};

struct CompileRequest {
  enum class Goal : uint8_t { preprocess, check_syntax, assembly, object, archive, link };
  struct Input {
    std::string text;  // a source named "-" is standard input
    Language language = Language::none;
  };

  // Throws config::InputError.
  static CompileRequest parse(const std::vector<std::string>& arguments);

  std::vector<Input> sources() const;
  bool sanitizes_addresses() const;

  Goal goal = Goal::link;
  std::string output;
  std::vector<Input> inputs;                      // in the order of linking
  std::vector<std::string> preprocessor_options;  // -D, -I, -MD...
  std::vector<std::string> options;               // for every step: -O2, -g, -fsanitize=address...
  std::vector<std::string> include_folders, library_folders;

  std::string chip;  // from --npu-arch or --npu-soc; may be empty
  bool auto_sync = true;
};

}  // namespace aivsim::runtime
