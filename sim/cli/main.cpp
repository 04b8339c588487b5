#include <fmt/format.h>

#include <csignal>
#include <map>
#include <string_view>

#include "sim/cli/command.h"
#include "sim/report/summary.h"

namespace aivsim::cli {
namespace {

std::map<std::string_view, const Command*>& commands() {
  static std::map<std::string_view, const Command*> by_name;
  return by_name;
}

void print_usage(std::FILE* stream) {
  fmt::print(stream, "aivsim simulates the vector core of Ascend chips: values, cycles and hazards in one run.\n\n");
  fmt::print(stream, "Usage: aivsim COMMAND [OPTIONS]\n\n");
  for (const auto& [name, command] : commands()) fmt::print(stream, "  {:<8}{}\n", name, command->summary);
  fmt::print(stream, "\n'aivsim COMMAND --help' lists a command's options; 'aivsim --version' gives the version.\n");
  fmt::print(stream, "Exit status: 0 passed, 1 ran and failed, 2 could not run.\n");
}

int dispatch(const std::vector<std::string>& arguments) {
  if (arguments.empty()) {
    print_usage(stderr);
    return kCouldNotRun;
  }
  const std::string& first = arguments.front();
  if (first == "--help" || first == "-h" || first == "help") {
    print_usage(stdout);
    return kPassed;
  }
  if (first == "--version") {
    fmt::print("aivsim {}\n", AIVSIM_VERSION);
    return kPassed;
  }
  const auto found = commands().find(first);
  if (found == commands().end()) {
    fmt::print(stderr, "aivsim: there is no command '{}'\n\n", first);
    print_usage(stderr);
    return kCouldNotRun;
  }
  return found->second->run({arguments.begin() + 1, arguments.end()});
}

}  // namespace

Command::Command(const char* command_name, const char* command_summary, Run command_run) noexcept
    : name(command_name), summary(command_summary), run(command_run) {
  commands().emplace(name, this);
}

}  // namespace aivsim::cli

int main(int argc, char** argv) {
  // A file size limit must give an error, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const int status = aivsim::cli::dispatch({argv + 1, argv + argc});
    aivsim::report::flush_standard_output();
    return status;
  } catch (const std::bad_alloc&) {
    std::fputs("aivsim: there is not enough memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "aivsim: %s\n", error.what());
  }
  return aivsim::cli::kCouldNotRun;
}
