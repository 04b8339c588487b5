// A user's kernel and what to call it with.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "isa/core/cpu_operator.h"
#include "sim/jobs/tensor.h"
#include "sim/jobs/work.h"

namespace aivsim::jobs {

// The order is that of kArgumentKinds.
enum class ArgumentKind : uint8_t { input, output, inout, scalar, workspace, tiling, null };
inline const std::vector<std::string> kArgumentKinds{"input",     "output", "inout", "scalar",
                                                     "workspace", "tiling", "null"};

struct Argument {
  JsonValue text;
  ArgumentKind kind = ArgumentKind::null;
  std::string name{};

  // A workspace, and tiling data that is not filled by field, are tensors of bytes.
  tensors::Layout layout{isa::ElementType::uint8, {0}};
  Contents contents{};
  std::optional<ExpectedTensor> expected{};

  std::string record{};              // the tiling struct's C++ name, if it is filled by field
  std::optional<JsonValue> value{};  // a scalar, or the struct's fields
  bool atvoss = false;               // the simulator splits the work, as ATVOSS's host code would

  bool is_tensor() const { return kind <= ArgumentKind::inout; }
  bool is_result() const { return kind == ArgumentKind::output || kind == ArgumentKind::inout; }
};

struct KernelSource {
  std::filesystem::path file;
  std::string entry{};  // a C++ expression; or, for an AI CPU operator, its registered name
  bool is_cpu_operator = false;
  std::vector<isa::CpuAttribute> attributes{};
  std::vector<std::string> flags{};
  std::vector<std::filesystem::path> headers{};
  std::filesystem::path tiling_header{};
};

// From a job's `kernel` object. `default_entry` serves if it names none.
KernelSource read_kernel_source(const JsonValue& kernel, const std::optional<JsonValue>& default_entry = {});
// Checks that the name can be that of a file, and of no other argument.
std::string read_argument_name(const JsonValue& name, const std::vector<Argument>& earlier);

struct UserWork {
  report::Report operator()(const runtime::SessionOptions& options, const BeforeFinish& before_finish) const;
  std::filesystem::path build() const;

  config::Chip chip;
  KernelSource source;
  JsonValue argument_list;
  std::vector<Argument> arguments{};
  std::optional<uint32_t> blocks{};
  uint64_t tiling_key = 0;
};

}  // namespace aivsim::jobs
