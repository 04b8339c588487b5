// Hands the calls of isa/core/issue.h to the core whose kernel is running.
#include <stdexcept>

#include "isa/semantics/lane_moves.h"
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
uint64_t read_element(MemorySpace space, uint32_t size, uint64_t address, UbAddress buffer_end, const Origin& origin) {
  const void* element = core().issue(ScalarAccess{ScalarKind::read, space, size, address, buffer_end}, origin);
  return size > 0 ? semantics::get_lane(static_cast<const uint8_t*>(element), 0, size) : 0;
}
void write_element(MemorySpace space, uint32_t size, uint64_t address, UbAddress buffer_end, uint64_t value,
                   const Origin& origin) {
  void* element = core().issue(ScalarAccess{ScalarKind::write, space, size, address, buffer_end}, origin);
  if (size > 0) semantics::set_lane(static_cast<uint8_t*>(element), 0, size, value);
}
uint64_t read_state(StateRegister source, const Origin& origin) { return core().read_state(source, origin); }
void issue(const RegisterVector& instruction, const Origin& origin) { core().issue(instruction, origin); }
void issue(const RegisterTransfer& instruction, const Origin& origin) { core().issue(instruction, origin); }
void issue(const MemoryBarrier& instruction, const Origin& origin) { core().issue(instruction, origin); }
void open_vector_function(const Origin& origin) { core().open_function(origin); }
void close_vector_function() { core().close_function(); }

}  // namespace aivsim::isa
