// Builds, loads and launches a user's kernel.
#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "sim/jobs/binding.h"
#include "sim/jobs/source_edits.h"
#include "sim/jobs/wrapper.h"
#include "sim/runtime/compiler.h"

namespace aivsim::jobs {
namespace {

using Buffers = std::vector<std::span<std::byte>>;
using Library = std::unique_ptr<void, int (*)(void*)>;

std::vector<std::string> flags_of(const UserWork& work) {
  std::vector<std::string> flags = work.source.flags;
  // The key is a constant on the device, and kernels test it in #if.
  const auto defines_key = [](const std::string& flag) { return flag.starts_with("-DTILING_KEY_VAR="); };
  if (std::ranges::none_of(flags, defines_key)) flags.push_back(fmt::format("-DTILING_KEY_VAR={}UL", work.tiling_key));
  flags.emplace_back("-Wl,--wrap=exit");
  return flags;
}

Library load(const UserWork& work) {
  const std::filesystem::path file = work.build();
  // Unloading gives the next run fresh globals, but an AI CPU operator stays registered.
  Library library(dlopen(file.c_str(), RTLD_NOW | (work.source.is_cpu_operator ? RTLD_NODELETE : 0)), dlclose);
  if (!library) throw config::InputError(fmt::format("{}: cannot be loaded: {}", work.source.file.string(), dlerror()));
  return library;
}

const isa::KernelEntry& entry_of(const Library& library) {
  return *reinterpret_cast<const isa::KernelEntry* (*)()>(dlsym(library.get(), isa::kKernelEntrySymbol))();
}

// Returns the blocks to launch.
uint32_t split_for_atvoss(const UserWork& work, const isa::KernelEntry& entry, std::span<std::byte> tiling) {
  const auto output = std::ranges::find_if(work.arguments, &Argument::is_result);
  if (output == work.arguments.end() || output->layout.elements() == 0) {
    work.argument_list.fail("ATVOSS's tiling follows the first output, which must exist and have elements");
  }
  uint32_t narrowest = UINT32_MAX;
  for (const Argument& argument : work.arguments) {
    if (argument.is_tensor()) narrowest = std::min(narrowest, isa::bytes(argument.layout.type));
  }
  return entry.request_tiling(tiling.data(), static_cast<int64_t>(output->layout.elements()), narrowest,
                              work.blocks.value_or(0));
}

bool launch_on_cores(const UserWork& work, const isa::KernelEntry& entry, const Buffers& buffers) {
  uint32_t blocks = work.blocks.value_or(1);
  std::vector<void*> addresses(buffers.size()), parameters(buffers.size());
  for (size_t index = 0; index < buffers.size(); ++index) {
    if (work.arguments[index].atvoss) blocks = split_for_atvoss(work, entry, buffers[index]);
    addresses[index] = buffers[index].data();
    const bool by_value = entry.parameters[index].kind <= isa::Slot::Kind::record;
    parameters[index] = by_value ? addresses[index] : static_cast<void*>(&addresses[index]);
  }
  const auto site = isa::Site::here(work.source.file.c_str(), line_of_entry(work.source.file, work.source.entry));
  return isa::launch({work.source.entry.c_str(), blocks, work.tiling_key, site},
                     [&] { entry.call(parameters.data()); });
}

bool launch_on_cpus(const UserWork& work, const Buffers& buffers) {
  isa::CpuCall call{work.source.entry, {}, {}, work.source.attributes};
  for (size_t index = 0; index < buffers.size(); ++index) {
    const Argument& argument = work.arguments[index];
    const isa::CpuTensor tensor{argument.name, argument.layout.type, argument.layout.shape, buffers[index].data()};
    if (argument.kind != ArgumentKind::output) call.inputs.push_back(tensor);
    if (argument.is_result()) call.outputs.push_back(tensor);
  }
  return isa::run_cpu_operator(call);
}

}  // namespace

std::filesystem::path UserWork::build() const {
  return runtime::build_cached({.product = runtime::Product::shared_object,
                                .generation = chip.generation,
                                .generated_source = wrapper_source(source, arguments),
                                .flags = flags_of(*this)});
}

report::Report UserWork::operator()(const runtime::SessionOptions& options, const BeforeFinish& before_finish) const {
  uint64_t total_bytes = 0;
  std::vector<ContentSource> initial, expected;
  for (const Argument& argument : arguments) {
    total_bytes += argument.layout.bytes();
    initial.emplace_back(argument.contents, argument.layout);
    expected.emplace_back(argument.expected ? argument.expected->contents : Zeros{}, argument.layout);
  }
  require_memory(argument_list, total_bytes);
  runtime::retire_results(options.out);
  const Library library = load(*this);
  const auto values = source.is_cpu_operator ? std::vector<std::vector<std::byte>>(arguments.size())
                                             : bind_arguments(*this, entry_of(library));

  runtime::Session session(chip, options);
  Buffers buffers(arguments.size());
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Argument& argument = arguments[index];
    if (argument.kind == ArgumentKind::null) continue;
    // A workspace is not promised to be zero, and is no output.
    buffers[index] =
        allocate(session, argument.name, argument.layout.bytes() + values[index].size(),
                 argument.kind == ArgumentKind::workspace ? isa::HostAccess::by_copy : isa::HostAccess::direct);
    initial[index].fill(buffers[index]);
    std::ranges::copy(values[index], buffers[index].begin());
    if (std::holds_alternative<Seeded>(argument.contents)) {
      save(session, argument.name + (argument.is_result() ? ".before" : ""), argument.layout, buffers[index]);
    }
  }

  const bool completed =
      source.is_cpu_operator ? launch_on_cpus(*this, buffers) : launch_on_cores(*this, entry_of(library), buffers);
  for (size_t index = 0; index < arguments.size() && completed; ++index) {
    const Argument& argument = arguments[index];
    if (argument.expected)
      session.add(expected[index].compare(argument.name, buffers[index], argument.expected->tolerance));
    if (argument.is_result()) save(session, argument.name, argument.layout, buffers[index]);
  }
  before_finish(session);
  return session.finish();
}

}  // namespace aivsim::jobs
