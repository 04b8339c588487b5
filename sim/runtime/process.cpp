#include "sim/runtime/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "sim/config/descriptor.h"
#include "sim/config/input_error.h"

namespace aivsim::runtime {
namespace {

using config::fail_with_errno;

std::vector<char*> c_arguments(const std::vector<std::string>& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& argument : command) arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  return arguments;
}

volatile sig_atomic_t running_child = 0, interruption = 0;

void relay(int signal) {
  const bool insists = signal == SIGINT && interruption == SIGINT;
  interruption = signal;
  if (running_child != 0) kill(running_child, insists ? SIGKILL : signal);
}

int wait_for(pid_t child) {
  running_child = child;
  if (interruption != 0) kill(child, interruption);
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(child, &status, 0)) < 0 && errno == EINTR) continue;
  running_child = 0;
  if (ended < 0) fail_with_errno("cannot wait for a child process");
  return status;
}

// In the child. It returns only on failure, with errno set.
void become(const std::vector<char*>& arguments, const ProcessOptions& options) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (!options.input.empty() && dup2(open(options.input.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO) < 0) return;
  if (options.output_to_error && dup2(STDERR_FILENO, STDOUT_FILENO) < 0) return;
  execvp(arguments[0], arguments.data());
}

}  // namespace

// posix_spawn cannot tie the child's life to ours, and an endless program would outlive a CI job's timeout.
report::ProgramEnd run_process(const std::vector<std::string>& command, const ProcessOptions& options) {
  const std::vector<char*> arguments = c_arguments(command);
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) fail_with_errno("cannot make a pipe");
  config::Descriptor error_reader(ends[0]), error_writer(ends[1]);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) fail_with_errno("cannot start a process");
  if (child == 0) {
    become(arguments, options);
    _exit(write(error_writer.get(), &errno, sizeof errno) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  error_writer.reset();
  int error = 0;
  const bool failed = read(error_reader.get(), &error, sizeof error) > 0;
  const int status = wait_for(child);
  if (interruption != 0) throw std::runtime_error(command[0] + " was interrupted");
  if (failed) throw config::InputError(fmt::format("cannot run {}: {}", command[0], std::strerror(error)));
  if (WIFSIGNALED(status)) return {.signal = WTERMSIG(status)};
  return {.exit_status = WEXITSTATUS(status)};
}

void replace_process(const std::vector<std::string>& command) {
  execvp(command[0].c_str(), c_arguments(command).data());
  fail_with_errno("cannot run " + command[0]);
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent / kPrefix).string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail_with_errno("cannot make a folder in " + parent.string());
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

WorkFolder::Deferral::Deferral() {
  struct sigaction action{};
  action.sa_handler = relay;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction current{};
    if (sigaction(signal, nullptr, &current) != 0 || current.sa_handler != SIG_DFL) continue;
    sigaction(signal, &action, nullptr);
    signals.push_back(signal);
  }
}

WorkFolder::Deferral::~Deferral() {
  for (const int signal : signals) std::signal(signal, SIG_DFL);
  if (interruption != 0) std::raise(interruption);
}

std::string read_text(const std::filesystem::path& path) {
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  std::string text(error ? 0 : size, '\0');
  if (!text.empty()) text.resize(std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text)).gcount());
  return text;
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  if (!file) fail_with_errno("cannot write " + path.string());
}

}  // namespace aivsim::runtime
