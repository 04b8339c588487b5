#include "sim/jobs/expectation.h"

#include <fmt/format.h>

#include <map>

#include "sim/config/json_edit.h"
#include "sim/config/replace_file.h"

namespace aivsim::jobs {
namespace {

using config::JsonValue;

uint64_t distance(uint64_t a, uint64_t b) { return std::max(a, b) - std::min(a, b); }

}  // namespace

std::optional<Expectation> Expectation::read(const JsonValue& expect) {
  expect.allow_only({"cycles", "tolerance", "busy_cycles"});
  Expectation expectation;
  if (const auto tolerance = expect.find("tolerance")) {
    if (tolerance->number() > 1) tolerance->fail("is a fraction of the cycles, from 0 to 1: write 0.02 for 2%");
    expectation.tolerance = tolerance->number(0, 1);
  }
  if (const auto pipes = expect.find("busy_cycles")) {
    pipes->allow_only({isa::kPipeNames, isa::kPipeNames + isa::kPipeCount});
    for (size_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
      if (const auto busy = pipes->find(isa::kPipeNames[pipe]))
        expectation.busy_cycles[pipe] = busy->unsigned_integer();
    }
  }
  if (!expect.find("cycles")) return std::nullopt;
  expectation.cycles = expect.at("cycles").unsigned_integer();
  return expectation;
}

Expectation Expectation::of(const std::vector<report::Launch>& launches) {
  Expectation figures;
  figures.busy_cycles.fill(0);
  for (const report::Launch& launch : launches) {
    figures.cycles += launch.cycles;
    for (size_t pipe = 0; pipe < isa::kPipeCount; ++pipe) *figures.busy_cycles[pipe] += launch.pipes[pipe].busy_cycles;
  }
  return figures;
}

report::CycleCheck Expectation::compare(const Expectation& actual) const {
  std::multimap<uint64_t, std::string, std::greater<>> moves;
  for (size_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
    const std::optional<uint64_t>&before = busy_cycles[pipe], &after = actual.busy_cycles[pipe];
    if (!before || before == after) continue;
    moves.emplace(distance(*before, *after), fmt::format("{} busy {} -> {}", isa::kPipeNames[pipe], *before, *after));
  }
  std::string detail;
  for (const auto& [size, text] : moves) detail += (detail.empty() ? "" : ", ") + text;
  const bool passed = static_cast<double>(distance(cycles, actual.cycles)) <= tolerance * static_cast<double>(cycles);
  return {cycles, actual.cycles, tolerance, passed, detail};
}

bool Expectation::record_in(const std::filesystem::path& job_file) const {
  const JsonValue original = JsonValue::read_file(job_file);
  JsonValue job = config::with_member_text(original, {"expect", "cycles"}, std::to_string(cycles));
  for (size_t pipe = 0; pipe < isa::kPipeCount; ++pipe) {
    job = config::with_member_text(job, {"expect", "busy_cycles", isa::kPipeNames[pipe]},
                                   std::to_string(*busy_cycles[pipe]));
  }
  if (job.document() == original.document()) return false;
  config::replace_file(job_file, job.document());
  return true;
}

}  // namespace aivsim::jobs
