#include "sim/machine/fiber.h"

#include <memory>

// Present when a user's kernel is built with AddressSanitizer, which must be told of every change of stack.
extern "C" [[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, size_t size);
extern "C" [[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** bottom, size_t* size);
extern "C" [[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* begin, size_t size);

namespace aivsim::machine {
namespace {

// Below the size at which a mapping asks for huge pages; a core's own stack is far smaller.
constexpr size_t kStackBytes = 2000 << 10;

void leaving(void** fake_stack, const void* bottom, size_t size) {
  if (__sanitizer_start_switch_fiber != nullptr) __sanitizer_start_switch_fiber(fake_stack, bottom, size);
}

void arrived(void* fake_stack, const void** bottom, size_t* size) {
  if (__sanitizer_finish_switch_fiber != nullptr) __sanitizer_finish_switch_fiber(fake_stack, bottom, size);
}

struct BorrowedStack {
  boost::context::stack_context stack;

  boost::context::stack_context allocate() const { return stack; }
  void deallocate(boost::context::stack_context& /*stack*/) const {}
};

}  // namespace

Fiber::Fiber(uint32_t core) : stack_(kStackBytes, Mapping::Placement::anywhere), core_(core), inside_(), outside_() {}

void Fiber::start(std::function<void()> body) {
  // The frames of a body that was dropped still have their red zones.
  if (!finished_ && __asan_unpoison_memory_region != nullptr) __asan_unpoison_memory_region(stack_.data(), kStackBytes);
  body_ = std::move(body);
  finished_ = false;
  BorrowedStack borrowed;
  // Tops at different page offsets keep the cores' frames out of each other's host cache sets.
  borrowed.stack.size = kStackBytes - core_ % 16 * 256;
  borrowed.stack.sp = stack_.data() + borrowed.stack.size;
  std::construct_at(&inside_, std::allocator_arg, borrowed, [this](boost::context::fiber&& outside) {
    std::construct_at(&outside_, std::move(outside));
    arrived(nullptr, &outer_stack_, &outer_size_);
    body_();
    finished_ = true;
    leaving(nullptr, outer_stack_, outer_size_);
    return std::move(outside_);
  });
}

void Fiber::resume() {
  void* fake_stack = nullptr;
  leaving(&fake_stack, stack_.data(), kStackBytes);
  inside_ = std::move(inside_).resume();
  arrived(fake_stack, nullptr, nullptr);
}

void Fiber::pause() {
  void* fake_stack = nullptr;
  leaving(&fake_stack, outer_stack_, outer_size_);
  outside_ = std::move(outside_).resume();
  arrived(fake_stack, &outer_stack_, &outer_size_);
}

}  // namespace aivsim::machine
