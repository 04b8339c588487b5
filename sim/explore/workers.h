// Tasks run side by side, each in a copy of this process. SystemC cannot simulate on two threads, and a user's kernel
// may take its process down.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace aivsim::explore {

inline constexpr int kMaxWorkers = 256;

// The processors that this process may use.
int available_processors();

struct WorkerEnd {
  std::string result;   // what the task returned
  std::string failure;  // why it did not return; else empty
  std::string output;   // the first MiB of its standard output and standard error
  double seconds = 0;
};

// Runs in a worker, so it changes nothing here. Its result must not be empty.
using Task = std::function<std::string(uint64_t task)>;
using TaskDone = std::function<void(uint64_t task, const WorkerEnd& end)>;

// Starts tasks 0 to count - 1 in order, and calls `done` as each ends. No worker outlives the call or this process.
void run_workers(uint64_t count, int at_once, const Task& task, const TaskDone& done);

}  // namespace aivsim::explore
