#include "sim/explore/workers.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>
#include <list>
#include <vector>

#include "sim/config/descriptor.h"

namespace aivsim::explore {
namespace {

using config::fail_with_errno;

constexpr size_t kMaxOutputBytes = 1 << 20;

// What a worker writes and this process collects.
struct Stream {
  explicit Stream(size_t most_bytes) : limit(most_bytes) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) fail_with_errno("cannot make a pipe");
    reader.reset(ends[0]);
    writer.reset(ends[1]);
  }

  void collect() {
    char piece[1 << 16];
    const ssize_t count = read(reader.get(), piece, sizeof piece);
    if (count == 0 || (count < 0 && errno != EINTR)) reader.reset();
    if (count > 0) text.append(piece, std::min<size_t>(count, limit - text.size()));
  }

  config::Descriptor reader, writer;
  size_t limit;
  std::string text;
};

class Worker {
 public:
  Worker(uint64_t number, const Task& task) : number_(number) {
    const pid_t parent = getpid();
    std::fflush(nullptr);
    process_ = fork();
    if (process_ < 0) fail_with_errno("cannot start a process");
    if (process_ == 0) {
      const int status = work(parent, task);
      std::fflush(nullptr);
      _exit(status);
    }
    result_.writer.reset();
    output_.writer.reset();
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (process_ != 0 && kill(process_, SIGTERM) == 0) wait();
  }

  uint64_t number() const { return number_; }
  std::array<Stream*, 2> streams() { return {&result_, &output_}; }
  bool has_ended() const { return result_.reader.get() < 0 && output_.reader.get() < 0; }

  WorkerEnd finish() {
    const int status = wait();
    WorkerEnd end{std::move(result_.text), "", std::move(output_.text),
                  std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count()};
    if (end.output.size() == kMaxOutputBytes) end.output += "\naivsim: the rest of this output is left out\n";
    if (WIFSIGNALED(status)) {
      end.failure = fmt::format("its process was killed ({})", strsignal(WTERMSIG(status)));
    } else if (WEXITSTATUS(status) != 0 || end.result.empty()) {
      end.failure = fmt::format("its process ended early, with status {}", WEXITSTATUS(status));
    }
    return end;
  }

 private:
  int work(pid_t parent, const Task& task) const {
    // Unlike SIGKILL, this lets a compilation delete its temporary files.
    std::signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) return EXIT_FAILURE;
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output_.writer.get(), STDOUT_FILENO);
    dup2(output_.writer.get(), STDERR_FILENO);
    try {
      return result_.writer.write(task(number_)) ? EXIT_SUCCESS : EXIT_FAILURE;
    } catch (const std::exception& error) {
      std::fprintf(stderr, "aivsim: %s\n", error.what());
    } catch (...) {
      std::fputs("aivsim: an exception of an unknown type was thrown\n", stderr);
    }
    return EXIT_FAILURE;
  }

  int wait() {
    int status = 0;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
    process_ = 0;
    return status;
  }

  uint64_t number_;
  Stream result_{SIZE_MAX}, output_{kMaxOutputBytes};
  pid_t process_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Waits until a worker has written or ended.
void collect(std::list<Worker>& workers) {
  std::vector<Stream*> streams;
  for (Worker& worker : workers) std::ranges::copy(worker.streams(), std::back_inserter(streams));
  std::vector<pollfd> watched(streams.size());
  std::ranges::transform(streams, watched.begin(),
                         [](Stream* stream) { return pollfd{stream->reader.get(), POLLIN, 0}; });
  if (poll(watched.data(), watched.size(), -1) < 0 && errno != EINTR) fail_with_errno("cannot wait for a process");
  for (size_t index = 0; index < streams.size(); ++index) {
    if (watched[index].revents != 0) streams[index]->collect();
  }
}

}  // namespace

int available_processors() {
  // Slurm grants processors without always hiding the others.
  const char* const granted = std::getenv("SLURM_CPUS_ON_NODE");
  long count = granted != nullptr ? std::strtol(granted, nullptr, 10) : 0;
  if (count <= 0) {
    cpu_set_t allowed;
    count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : kMaxWorkers;
  }
  return static_cast<int>(std::min<long>(count, kMaxWorkers));
}

void run_workers(uint64_t count, int at_once, const Task& task, const TaskDone& done) {
  // If the program that started this one ignored it, no worker's status could be had.
  std::signal(SIGCHLD, SIG_DFL);
  std::list<Worker> workers;
  for (uint64_t next = 0; next < count || !workers.empty();) {
    while (next < count && std::ssize(workers) < at_once) workers.emplace_back(next++, task);
    collect(workers);
    workers.remove_if([&](Worker& worker) {
      if (worker.has_ended()) done(worker.number(), worker.finish());
      return worker.has_ended();
    });
  }
}

}  // namespace aivsim::explore
