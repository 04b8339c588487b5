#pragma once

#include <unistd.h>

#include <cstdio>

namespace aivsim::cli {

// While it lives, what kernels print goes to standard error, which leaves standard output to the JSON.
class OutputDiversion {
 public:
  explicit OutputDiversion(bool wanted) : saved_(wanted ? dup(STDOUT_FILENO) : -1) { point_at(STDERR_FILENO); }
  OutputDiversion(const OutputDiversion&) = delete;
  OutputDiversion& operator=(const OutputDiversion&) = delete;
  ~OutputDiversion() {
    point_at(saved_);
    if (saved_ >= 0) close(saved_);
  }

 private:
  void point_at(int descriptor) const {
    std::fflush(stdout);
    if (saved_ >= 0) dup2(descriptor, STDOUT_FILENO);
  }

  int saved_;
};

}  // namespace aivsim::cli
