#include "sim/runtime/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <set>

#include "sim/config/input_error.h"

namespace aivsim::runtime {
namespace {

[[noreturn]] void fail(const std::string& action) { throw std::system_error(errno, std::generic_category(), action); }

std::vector<char*> c_arguments(const std::vector<std::string>& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& argument : command) arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  return arguments;
}

std::set<std::filesystem::path> temporary_folders;
volatile sig_atomic_t running_child = 0, interruption = 0;

// While this lives, Ctrl-C and its like go to the child. Afterwards they end this process as they would have, but
// with the temporary folders deleted. A second one ends it at once.
class InterruptionRelay {
 public:
  explicit InterruptionRelay(pid_t child) {
    running_child = child;
    struct sigaction relay{};
    relay.sa_flags = SA_RESETHAND;
    relay.sa_handler = [](int signal) {
      interruption = signal;
      kill(running_child, signal);
    };
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction current{};
      if (sigaction(signal, nullptr, &current) != 0 || current.sa_handler != SIG_DFL) continue;
      sigaction(signal, &relay, nullptr);
      relayed_.push_back(signal);
    }
  }
  InterruptionRelay(const InterruptionRelay&) = delete;
  InterruptionRelay& operator=(const InterruptionRelay&) = delete;

  ~InterruptionRelay() {
    for (const int signal : relayed_) std::signal(signal, SIG_DFL);
    if (interruption == 0) return;
    std::error_code ignored;
    for (const std::filesystem::path& folder : temporary_folders) std::filesystem::remove_all(folder, ignored);
    std::raise(interruption);
  }

 private:
  std::vector<int> relayed_;
};

int wait_for(pid_t child) {
  const InterruptionRelay relay(child);
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail("cannot wait for a child process");
  }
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
  int errors[2];
  if (pipe2(errors, O_CLOEXEC) != 0) fail("cannot make a pipe");
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    become(arguments, options);
    _exit(write(errors[1], &errno, sizeof errno) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  int error = child < 0 ? errno : 0;
  close(errors[1]);
  const int status = child > 0 ? wait_for(child) : 0;
  const bool started = read(errors[0], &error, sizeof error) == 0 && child > 0;
  close(errors[0]);
  if (!started) throw config::InputError(fmt::format("cannot run {}: {}", command[0], std::strerror(error)));
  if (WIFSIGNALED(status)) return {.signal = WTERMSIG(status)};
  return {.exit_status = WEXITSTATUS(status)};
}

void replace_process(const std::vector<std::string>& command) {
  execvp(command[0].c_str(), c_arguments(command).data());
  fail("cannot run " + command[0]);
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::string name = std::filesystem::absolute(parent / kPrefix).string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) fail("cannot make a folder in " + parent.string());
  path_ = name;
  temporary_folders.insert(path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  temporary_folders.erase(path_);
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
  if (!file) fail("cannot write " + path.string());
}

}  // namespace aivsim::runtime
