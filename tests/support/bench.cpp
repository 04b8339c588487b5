#include "tests/support/bench.h"

#include <fmt/format.h>

namespace aivsim::test {

Bench::Bench(const std::string& chip_name, const std::vector<config::ChipSetting>& settings,
             const runtime::DeviceOptions& options, events::Listener* also)
    : chip_(config::load_chip(chip_name, settings)),
      device_(chip_, options, findings_,
              also != nullptr ? std::vector<Listener*>{this, also} : std::vector<Listener*>{this}) {}

std::string Bench::finding_kinds() const {
  std::string text;
  for (const events::Finding& finding : findings()) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name(finding.severity), name(finding.kind));
  }
  return text;
}

std::string Bench::finding_text() const {
  std::string text;
  for (const events::Finding& finding : findings()) {
    text += fmt::format("{}: {}. {}\n", name(finding.kind), finding.message, finding.repair);
    for (const events::FindingSite& site : finding.sites) text += fmt::format("  {}:{}\n", site.file, site.line);
  }
  return text;
}

std::vector<events::Executed> Bench::executed(isa::Pipe pipe, uint32_t core) const {
  std::vector<events::Executed> chosen;
  for (const events::Executed& event : executed_) {
    if (event.pipe == pipe && event.core == core) chosen.push_back(event);
  }
  return chosen;
}

std::vector<events::Executed> Bench::work(isa::Pipe pipe, uint32_t core) const {
  std::vector<events::Executed> chosen = executed(pipe, core);
  std::erase_if(chosen, [](const events::Executed& event) { return event.activity != events::Activity::work; });
  return chosen;
}

std::string Bench::listing(isa::Pipe pipe, uint32_t core) const {
  std::string text;
  for (const events::Executed& event : executed(pipe, core))
    text += (text.empty() ? "" : " ") + std::string(event.name);
  return text;
}

void Bench::launch_begun(const events::LaunchBegun& event) {
  begun_ = event;
  executed_.clear();
}

void Bench::executed(const events::Executed& event) {
  const bool resets_vector_unit = event.pipe == isa::Pipe::v && event.instructions == 0;
  if (recording_ && !resets_vector_unit) executed_.push_back(event);
}

}  // namespace aivsim::test
