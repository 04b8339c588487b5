#pragma once

#include <boost/context/fiber.hpp>
#include <functional>

#include "sim/machine/mapping.h"

namespace aivsim::machine {

// A stack on which a kernel runs and pauses. One that is left unfinished is dropped, never unwound: the kernel's
// destructors would issue more instructions.
class Fiber {
 public:
  explicit Fiber(uint32_t core);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() {}  // NOLINT(modernize-use-equals-default): it must not destroy the union's members

  // `body` must not throw.
  void start(std::function<void()> body);
  void resume();
  // From the body.
  void pause();
  bool finished() const { return finished_; }
  bool overflowed_at(uint64_t address) const { return stack_.reaches(address); }

 private:
  Mapping stack_;
  uint32_t core_;
  std::function<void()> body_;
  union {
    boost::context::fiber inside_;
  };
  union {
    boost::context::fiber outside_;
  };
  const void* outer_stack_ = nullptr;
  size_t outer_size_ = 0;
  bool finished_ = true;
};

}  // namespace aivsim::machine
