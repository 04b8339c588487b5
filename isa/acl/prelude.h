// The compile driver puts this ahead of every source file.
#pragma once

#include "isa/acl/launch.h"

// Defined by the runtime. It learns from this which chip, and which synchronisation, the program was compiled for.
extern "C" void aivsim_declare_target(const char* chip, bool auto_sync);

namespace aivsim::acl {

// The priority puts it ahead of the user's static objects, which may already use the device.
[[gnu::constructor(101)]] static void declare_target() { aivsim_declare_target(AIVSIM_CHIP, AIVSIM_AUTO_SYNC); }

}  // namespace aivsim::acl

#ifdef AIVSIM_ADDRESS_SANITIZER
// An abort becomes a finding, whereas the sanitizer's own exit would leave no report.
extern "C" [[gnu::weak, gnu::visibility("default"), gnu::no_sanitize_address]] const char* __asan_default_options() {
  return "abort_on_error=1:detect_leaks=0";
}
#endif
