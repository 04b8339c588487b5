#pragma once

#include <string>

#include "sim/config/installation.h"
#include "sim/runtime/process.h"

namespace aivsim::test {

// Whether `aivsim exec` passes a program in docs/examples, with no finding at all.
inline bool example_runs_clean(const std::string& file, const std::string& chip) {
  const runtime::TemporaryFolder folder;
  const report::ProgramEnd end = runtime::run_process(
      {"env", "XDG_CACHE_HOME=" + folder.path().string(), config::installation_prefix() / "bin" / "aivsim", "exec",
       "docs/examples/" + file, "-O0", "--chip", chip, "--out", folder.path() / "out"});
  const std::string report = runtime::read_text(folder.path() / "out" / "report.json");
  return end.passed() && report.find("\"findings\": []") != std::string::npos;
}

}  // namespace aivsim::test
