#include "aivsim/accelerator.h"

#include "sim/config/chip_file.h"
#include "sim/machine/machine.h"
#include "sim/report/summary.h"
#include "sim/runtime/session.h"

namespace aivsim {

namespace {

config::Chip load_chip(const Accelerator::Options& options) {
  std::vector<config::ChipSetting> settings;
  settings.reserve(options.settings.size());
  for (const auto& [key, value] : options.settings) settings.push_back({key, value});
  return config::load_chip(options.chip, settings);
}

runtime::SessionOptions session_options(const Accelerator::Options& options, const machine::Embedding& embedding) {
  runtime::SessionOptions session;
  session.out = options.out;
  session.device.auto_sync = options.auto_sync;
  session.device.embedding = &embedding;
  return session;
}

}  // namespace

struct Accelerator::Parts {
  Parts(const Options& options, tlm::tlm_initiator_socket<>& socket)
      : out(options.out), embedding{socket}, session(load_chip(options), session_options(options, embedding)) {}

  std::filesystem::path out;
  machine::Embedding embedding;
  runtime::Session session;
};

Accelerator::Accelerator(const sc_core::sc_module_name& name, const Options& options)
    : sc_module(name), parts_(std::make_unique<Parts>(options, socket)) {}

Accelerator::~Accelerator() = default;

uint64_t Accelerator::cycles() const {
  const std::vector<report::Launch>& launches = parts_->session.launches();
  return launches.empty() ? 0 : launches.back().cycles;
}

Accelerator::Result Accelerator::finish() {
  const report::Report report = parts_->session.finish();
  return {report.passed(), findings_text(report) + summary_text(report, parts_->out), to_json(report)};
}

}  // namespace aivsim
