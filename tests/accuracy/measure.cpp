#include "tests/accuracy/measure.h"

#include <algorithm>
#include <stdexcept>

#include "sim/report/statistics.h"
#include "sim/runtime/device.h"

namespace aivsim::accuracy {

const Cases& all_cases() {
  static const Cases cases = [] {
    Cases all;
    add_flagged_cases(all);
    add_queued_cases(all);
    add_chain_cases(all);
    add_nest_cases(all);
    add_bank_cases(all);
    return all;
  }();
  return cases;
}

const Case& find_case(const std::string& id) {
  const auto found = std::ranges::find(all_cases(), id, &Case::id);
  if (found == all_cases().end()) throw std::invalid_argument("there is no kernel for the row '" + id + "'");
  return *found;
}

Figures measure(const Case& chosen, const std::vector<config::ChipSetting>& settings, bool shortened) {
  const uint32_t part = shortened ? chosen.short_part : 1;
  config::Chip chip = config::load_chip(chosen.chip, settings);
  chip.memory.l2_bytes /= part;
  // Some of the measured kernels race, so findings are no failure here.
  events::Findings findings;
  report::Statistics statistics(chip);
  {
    const runtime::Device device(chip, {}, findings, {&statistics});
    chosen.program(part);
  }
  for (const events::Finding& finding : findings.all()) {
    const bool faulty = finding.severity == events::Severity::error && finding.kind != events::FindingKind::race &&
                        finding.kind != events::FindingKind::uninitialized;
    if (faulty) throw std::runtime_error(chosen.id + ": " + finding.message);
  }
  const report::Launch& launch = statistics.launches().back();
  Figures figures{launch.task_us + chip.microseconds(launch.cycles) * (part - 1)};
  for (uint32_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
    figures.busy_us[pipe] = chip.microseconds(launch.pipes[pipe].busy_cycles * part);
  }
  figures.vector_cycles = static_cast<double>(launch.pipes[index(isa::Pipe::v)].busy_cycles * part);
  return figures;
}

}  // namespace aivsim::accuracy
