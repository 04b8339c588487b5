// Hands the calls of isa/core/host.h and diagnostics.h to the active device.
#include <fmt/format.h>

#include <cstdarg>
#include <cstdio>
#include <stdexcept>

#include "sim/machine/front_end.h"
#include "sim/runtime/program.h"

namespace aivsim::isa {
namespace {

runtime::Device& device() {
  return runtime::Device::active() != nullptr ? *runtime::Device::active() : runtime::program_device();
}

void add_finding(FindingKind kind, Severity severity, const Origin& origin, const char* format, va_list arguments) {
  machine::FrontEnd* core = machine::FrontEnd::running();
  device().findings().add(kind, severity, {core != nullptr ? core->place(origin, Pipe::s) : events::Place{origin}},
                          [&] {
                            char text[1024];
                            std::vsnprintf(text, sizeof text, format, arguments);
                            return events::Explanation{fmt::format("{}: {}", origin.call, text)};
                          });
}

}  // namespace

Platform platform() { return device().platform(); }
void* allocate_global(size_t size, const char* label, HostAccess access) {
  return device().allocate(size, label, access);
}
void note_host_write(const void* begin, size_t size) { device().note_host_write(begin, size); }
void note_host_read(const void* begin, size_t size) { device().note_host_read(begin, size); }
bool free_global(void* pointer) { return device().free(pointer); }
bool launch(const Launch& launch, Callback<> body) { return device().launch(launch, body); }
bool launch_on_cpus(const char* kernel, Callback<> body, Site site) {
  return device().launch_on_cpus(kernel, body, site);
}
void run_shards(int64_t total, int64_t shard_size, Callback<int64_t, int64_t> work, Site site) {
  device().run_shards(total, shard_size, work, site);
}

void report(FindingKind kind, Severity severity, const Origin& origin, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_finding(kind, severity, origin, format, arguments);
  va_end(arguments);
}

void stop(FindingKind kind, const Origin& origin, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_finding(kind, Severity::error, origin, format, arguments);
  va_end(arguments);
  if (machine::FrontEnd* core = machine::FrontEnd::running()) core->halt();
  if (machine::FaultTrap::running()) machine::FaultTrap::escape({});
  throw std::runtime_error(
      fmt::format("{}:{}: {} cannot go on outside a kernel", origin.file, origin.line, origin.call));
}

}  // namespace aivsim::isa
