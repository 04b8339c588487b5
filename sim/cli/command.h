#pragma once

#include <string>
#include <vector>

namespace aivsim::cli {

enum ExitStatus : int { kPassed = 0, kFailed = 1, kCouldNotRun = 2 };

// Each command's file defines one of these at namespace scope, which lists it in the program.
struct Command {
  // `arguments` follow the command's name. A thrown std::exception is printed and gives kCouldNotRun.
  using Run = int (*)(const std::vector<std::string>& arguments);

  Command(const char* command_name, const char* command_summary, Run command_run) noexcept;

  const char* name;
  const char* summary;
  Run run;
};

}  // namespace aivsim::cli
