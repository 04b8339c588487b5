// A temporary folder in which to run the real program.
#pragma once

#include <cstring>
#include <nlohmann/json.hpp>

#include "sim/config/installation.h"
#include "sim/runtime/process.h"
#include "tests/support/catch.h"

namespace aivsim::test {

template <typename T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// A .npy file with a header as given, unpadded.
inline std::string npy_file(const std::string& header, const std::string& data, char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(header.size());
  return std::string("\x93NUMPY") + version + '\0' + length + header + data;
}

struct Outcome {
  int status = 0;
  std::string output, errors;

  bool says(const std::string& part) const { return (output + errors).find(part) != std::string::npos; }
  bool refused(const std::string& part) const { return status == 2 && says(part); }
  nlohmann::json json() const { return nlohmann::json::parse(output); }
};

class Workspace {
 public:
  Workspace() { std::filesystem::copy("tests/jobs/samples", path(""), std::filesystem::copy_options::recursive); }

  std::filesystem::path path(const std::string& name) const { return root_.path() / "a 'b' é" / name; }
  std::string read(const std::string& name) const { return runtime::read_text(path(name)); }
  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(path(name).parent_path());
    runtime::write_text(path(name), text);
  }

  // The last `count` elements of a file.
  template <typename T>
  std::vector<T> values(const std::string& name, size_t count) const {
    const std::string text = read(name);
    REQUIRE(text.size() >= count * sizeof(T));
    std::vector<T> result(count);
    std::memcpy(result.data(), text.data() + text.size() - count * sizeof(T), count * sizeof(T));
    return result;
  }

  // A shell command, with aivsim on its PATH. All workspaces share a cache of compiled kernels.
  Outcome run(const std::string& command) const {
    static const runtime::TemporaryFolder cache;
    const char* const script =
        R"(cd "$0" && export PATH="$1:$PATH" XDG_CACHE_HOME="$2" && (eval "$3") >../out 2>../err)";
    const report::ProgramEnd end = runtime::run_process(
        {"sh", "-c", script, path(""), config::installation_prefix() / "bin", cache.path(), command});
    Outcome outcome{end.exit_status, read("../out"), read("../err")};
    UNSCOPED_INFO(command + '\n' + outcome.output + outcome.errors);
    return outcome;
  }

  Outcome run_job(const std::string& job, const std::string& options = "") const {
    write("job.json", job);
    return run("aivsim run job.json " + options);
  }

 private:
  runtime::TemporaryFolder root_;
};

}  // namespace aivsim::test
