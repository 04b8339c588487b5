#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <vector>

#include "isa/core/host.h"
#include "sim/checks/addresses.h"
#include "sim/checks/cache_lines.h"
#include "sim/checks/cross_core.h"
#include "sim/machine/global_memory.h"
#include "sim/machine/plans.h"
#include "sim/machine/rendezvous.h"
#include "sim/timing/vector_timer.h"

namespace aivsim::machine {

struct LaunchState {
  isa::Launch request;
  std::optional<isa::Callback<>> body;
  uint32_t next_block = 0;
  events::Cycle end = 0;
  bool halted = false;         // no kernel code runs any more; what was issued still gets its times
  std::exception_ptr failure;  // of the simulator or a listener, not of the kernel
};

// What all the cores of a machine share.
struct Environment {
  Environment(const config::Chip& simulated, bool automatic_sync, events::Findings& all_findings,
              std::vector<events::Listener*> watchers, size_t most_plans = timing::kMostPlans)
      : chip(simulated),
        auto_sync(automatic_sync),
        findings(all_findings),
        listeners(std::move(watchers)),
        vector_timer(chip, assumptions, most_plans),
        forms(most_plans),
        vector_plans(most_plans),
        copy_plans(most_plans) {
    std::ranges::copy_if(listeners, std::back_inserter(function_listeners), &events::Listener::wants_functions);
  }

  const config::Chip& chip;
  bool auto_sync;
  events::Findings& findings;
  std::vector<events::Listener*> listeners, function_listeners;
  std::function<bool(const isa::Sync&, const isa::Origin&)> omit_sync;

  GlobalMemory global_memory{findings};
  timing::Assumptions assumptions{chip};
  timing::VectorTimer vector_timer;
  Forms forms;
  VectorPlans vector_plans;
  CopyPlans copy_plans;
  checks::AddressChecks addresses{chip.ub.bytes + chip.ub.reserved_bytes, findings};
  checks::CrossCoreRaces cross_core{chip.scalar.cache_line_bytes, findings};
  checks::CacheLines cache_lines{chip.scalar.cache_line_bytes, chip.scalar.cache_lines, findings};
  std::vector<uint8_t> shadow_ub;
  Rendezvous rendezvous{chip.sync.cross_core_cycles};
  uint32_t global_stores = 0;
  LaunchState launch;
};

}  // namespace aivsim::machine
