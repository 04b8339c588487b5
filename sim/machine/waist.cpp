// Hands the calls of isa/core/issue.h to the core whose kernel is running.
#include <stdexcept>

#include "sim/machine/front_end.h"

namespace aivsim::isa {
namespace {

machine::FrontEnd& core() {
  machine::FrontEnd* running = machine::FrontEnd::running();
  if (running == nullptr) throw std::logic_error("kernel code was called from the host; start it with a launch");
  return *running;
}

}  // namespace

BlockContext& block_context() { return core().context(); }
bool inside_launch() { return machine::FrontEnd::running() != nullptr; }

void issue(const MemoryVector& instruction, const Origin& origin) { core().issue(instruction, origin); }
void issue(const BlockTranspose& instruction, const Origin& origin) { core().issue(instruction, origin); }
void issue(const Copy& instruction, const Origin& origin) { core().issue(instruction, origin); }
void issue(const StridedLoad& instruction, const Origin& origin) { core().issue(instruction, origin); }
void issue(const Sync& instruction, const Origin& origin) { core().issue(instruction, origin); }
void issue(const StateWrite& instruction, const Origin& origin) { core().issue(instruction, origin); }
void issue(ScalarWork work, const Origin& origin) { core().issue(work, origin); }
void* issue(const ScalarAccess& instruction, const Origin& origin) { return core().issue(instruction, origin); }
uint64_t read_state(StateRegister source, const Origin& origin) { return core().read_state(source, origin); }
void issue(const RegisterVector& instruction, const Origin& origin) { core().issue(instruction, origin); }
void issue(const RegisterTransfer& instruction, const Origin& origin) { core().issue(instruction, origin); }
void issue(const MemoryBarrier& instruction, const Origin& origin) { core().issue(instruction, origin); }
void open_vector_function(const Origin& origin) { core().open_function(origin); }
void close_vector_function() { core().close_function(); }

}  // namespace aivsim::isa
