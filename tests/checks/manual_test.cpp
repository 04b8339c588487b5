// Runs the examples of docs/checks.md, faulty and repaired.
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "isa/core/diagnostics.h"
#include "sim/config/installation.h"
#include "sim/runtime/process.h"
#include "tests/support/catch.h"

namespace aivsim::test {
namespace {

constexpr const char* kProgram = R"(
#include <string>
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;

__global__ __aicore__ void examples(float* input, float* output, std::string name) {{
  GlobalTensor<float> x, y, all;
  x.SetGlobalBuffer(input + GetBlockIdx() * 64);
  y.SetGlobalBuffer(output + GetBlockIdx() * 64);
  all.SetGlobalBuffer(output);
  LocalTensor<float> a(TPosition::VECCALC, 0, 64), b(TPosition::VECCALC, 256, 64);
{}
}}

int main(int, char** arguments) {{
  float *input, *output, host[128] = {{}};
  aclrtMalloc((void**)&input, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc((void**)&output, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(input, sizeof host, host, sizeof host, ACL_MEMCPY_HOST_TO_DEVICE);
  examples<<<2, nullptr, nullptr>>>(input, output, arguments[1]);
  aclrtMemcpy(host, sizeof host, output, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
}}
)";

// By heading, with "-" or "+" after it.
std::map<std::string, std::string> read_examples() {
  std::istringstream page(runtime::read_text("docs/checks.md"));
  std::map<std::string, std::string> examples;
  std::string heading;
  bool inside = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("## ")) heading = line.substr(3);
    if (line.starts_with("```")) {
      inside = !inside;
      continue;
    }
    for (const char form : {'-', '+'}) {
      if (inside && (line[0] == ' ' || line[0] == form)) examples[heading + form] += line.substr(1) + "\n";
    }
  }
  return examples;
}

TEST_CASE("the manual shows each kind of finding, and its repair is clean") {
  std::string bodies;
  for (const auto& [name, body] : read_examples()) bodies += fmt::format("if (name == \"{}\") {{\n{}}}\n", name, body);
  const runtime::TemporaryFolder folder;
  const std::string aivsim = config::installation_prefix() / "bin" / "aivsim";
  const std::string source = folder.path() / "examples.asc", program = folder.path() / "examples",
                    out = folder.path() / "out";
  runtime::write_text(source, fmt::format(kProgram, bodies));
  REQUIRE(runtime::run_process({aivsim, "cc", "--npu-arch=dav-2201", source, "-o", program}).exit_status == 0);

  for (const std::string kind : isa::kFindingKindNames) {
    for (const char form : {'-', '+'}) {
      runtime::run_process({aivsim, "exec", program, "--no-trace", "--out", out, "--", kind + form});
      std::vector<std::string> found;
      const nlohmann::json report = nlohmann::json::parse(runtime::read_text(out + "/report.json"));
      for (const nlohmann::json& finding : report["findings"]) found.push_back(finding["kind"]);
      CHECK(found == (form == '-' ? std::vector{kind} : std::vector<std::string>{}));
    }
  }
}

}  // namespace
}  // namespace aivsim::test
