#include "isa/pto/event.h"

#include "isa/pto/steps.h"

namespace aivsim::pto {

int64_t next_event_id(isa::Pipe source, isa::Pipe target) {
  return isa::block_context().next_event_id[index(source)][index(target)]++ % isa::kFlagIds;
}

void Signal::record(const isa::Origin& origin) const {
  if (source != target) issue(isa::Sync{isa::SyncKind::set_flag, source, target, id}, origin);
}

void Signal::wait(const isa::Origin& origin) const {
  if (source != target) {
    issue(isa::Sync{isa::SyncKind::wait_flag, source, target, id}, origin);
    return;
  }
  const bool orders_itself = source == isa::Pipe::s || (source == isa::Pipe::v && !on_a2());
  if (!orders_itself) issue(isa::Sync{isa::SyncKind::barrier, source}, origin);
}

}  // namespace aivsim::pto
