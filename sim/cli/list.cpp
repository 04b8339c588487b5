#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "kernels/catalog.h"
#include "sim/cli/command.h"
#include "sim/cli/options.h"
#include "sim/config/input_error.h"
#include "sim/report/summary.h"

namespace aivsim::cli {
namespace {

using isa::Generation;

constexpr const char* kUsage =
    "Usage: aivsim list [--json]\n\nLists the built-in chips, and the built-in kernels with their types.";

const char* name_of(Generation generation) { return generation == Generation::a2 ? "A2" : "950"; }

std::vector<std::string> type_names(const kernels::Kernel& kernel, Generation generation) {
  std::vector<std::string> names;
  for (const isa::ElementType type : kernel.types(generation)) names.emplace_back(isa::name(type));
  return names;
}

std::string as_text(const std::vector<config::Chip>& chips) {
  std::string text = "Chips\n";
  for (const config::Chip& chip : chips) {
    text += fmt::format("  {:<13}{:>3} generation, {} cores at {} MHz, {} KiB of unified buffer each\n", chip.name,
                        name_of(chip.generation), chip.cores, chip.clock_mhz, chip.ub.bytes / 1024);
  }
  text += "\nKernels\n";
  for (const kernels::Kernel* kernel : kernels::catalog()) {
    text += fmt::format("  {:<13}{}\n", kernel->name, kernel->description);
    for (const Generation generation : {Generation::a2, Generation::a950}) {
      text += fmt::format("{:>18}: {}\n", name_of(generation), fmt::join(type_names(*kernel, generation), " "));
    }
  }
  return text;
}

std::string as_json(const std::vector<config::Chip>& chips) {
  nlohmann::ordered_json all{{"format", 1}};
  for (const config::Chip& chip : chips) {
    all["chips"].push_back({{"name", chip.name},
                            {"description", chip.description},
                            {"generation", name_of(chip.generation)},
                            {"cores", chip.cores},
                            {"clock_mhz", chip.clock_mhz},
                            {"ub_bytes", chip.ub.bytes}});
  }
  for (const kernels::Kernel* kernel : kernels::catalog()) {
    nlohmann::ordered_json entry{{"name", kernel->name}, {"description", kernel->description}};
    for (const Generation generation : {Generation::a2, Generation::a950}) {
      entry["dtypes"][name_of(generation)] = type_names(*kernel, generation);
    }
    all["kernels"].push_back(entry);
  }
  return all.dump(2) + '\n';
}

int list(const std::vector<std::string>& arguments) {
  CommonOptions common;
  const auto rest = CommandLine(kUsage).add_json_option(common).parse(arguments);
  if (!rest) return kPassed;
  if (!rest->empty()) throw config::InputError("list takes no arguments; see 'aivsim list --help'");
  std::vector<config::Chip> chips;
  for (const std::string& name : config::builtin_chip_names()) chips.push_back(config::load_chip(name));
  report::print("", common.json ? as_json(chips) : as_text(chips));
  return kPassed;
}

const Command kList("list", "list the built-in chips and kernels", list);

}  // namespace
}  // namespace aivsim::cli
