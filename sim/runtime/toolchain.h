// Runs the host's C++ compiler: it preprocesses, its output has the launches rewritten, and it compiles that.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "isa/core/geometry.h"
#include "sim/runtime/compile_request.h"

namespace aivsim::runtime {

// $CXX, or else the compiler that built aivsim.
std::vector<std::string> host_compiler();

// Laid out like the vendor's toolkit, with the CMake package and stand-ins for its libraries.
std::filesystem::path toolkit_folder();

// Every call throws config::InputError once the compiler has printed why it failed.
class Toolchain {
 public:
  // `work` is for intermediate files. A source named "-" is read from `standard_input` if that is given.
  Toolchain(CompileRequest request, isa::Generation generation, std::filesystem::path work,
            std::filesystem::path standard_input = {});

  // Makes what the request asks for.
  void run();

  // All that decides the result but the content of files.
  std::vector<std::string> settings() const;
  // Those that were preprocessed. The linker's are in its dependency file.
  const std::set<std::string>& files_read() const { return files_read_; }

 private:
  using Command = std::vector<std::string>;
  using Input = CompileRequest::Input;

  Command compiler() const;
  Command preprocessor(const Input& source) const;
  Command linker(const std::vector<std::string>& inputs) const;
  void compile(const Input& source, const std::string& output, const std::string& target);
  std::vector<std::string> compile_for_linking(const std::string& target);

  CompileRequest request_;
  isa::Generation generation_;
  std::filesystem::path work_, standard_input_;
  std::set<std::string> files_read_;
  bool has_main_ = false;
};

}  // namespace aivsim::runtime
