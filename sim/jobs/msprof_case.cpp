// Reads the case file of the vendor's `msprof op --config`. It names a device binary, so the user adds a source.
#include <fmt/format.h>

#include "sim/config/names.h"
#include "sim/jobs/user_kernel.h"

namespace aivsim::jobs {
namespace {

// msprof takes a relative path from the folder it runs in, so that is tried second.
JsonValue located(const JsonValue& path) {
  if (std::filesystem::exists(path.path()) || !std::filesystem::exists(path.string())) return path;
  return JsonValue::from_argument(path.key(), path.string());
}

void read_tensor(Argument& argument, const std::vector<Argument>& earlier) {
  const JsonValue& text = argument.text;
  text.allow_only({"param_type", "name", "type", "shape", "data_path", "expect"});
  std::optional<JsonValue> file;
  if (argument.kind == ArgumentKind::input) {
    const JsonValue path = text.at("data_path");
    if (path.kind() == JsonValue::Kind::null || path.string() == "null") {
      argument.kind = ArgumentKind::null;
      return;
    }
    file = located(path);
    argument.contents = file->path();
  }
  argument.name = read_argument_name(text.at("name"), earlier);
  argument.layout = read_layout(text, file, "type");
  if (const auto expect = text.find("expect")) argument.expected = read_expected(*expect, argument.layout);
}

void read_tiling(Argument& argument) {
  argument.text.allow_only({"param_type", "name", "tiling_data_size", "tiling_data_path"});
  const JsonValue file = located(argument.text.at("tiling_data_path"));
  argument.layout.shape = {argument.text.at("tiling_data_size").integer(0, tensors::kMaxBytes)};
  argument.contents = file.path();
  file.blame([&] { tensors::TensorFile(file.path()).require(argument.layout); });
}

}  // namespace

Work read_msprof_work(const JsonValue& job, const config::Chip& chip) {
  if (!job.find("kernel")) job.fail("this is a case file of msprof; name the kernel's source with --source FILE");
  if (const auto magic = job.find("magic");
      magic && config::same_name(magic->string(), "RT_DEV_BINARY_MAGIC_ELF_AICUBE")) {
    magic->fail("cube kernels are not simulated");
  }
  const JsonValue cases = job.at("test_cases");
  if (cases.array().size() != 1) cases.fail(fmt::format("must have one case, not {}", cases.array().size()));
  cases.array().front().allow_only({"case_name", "param_desc"});

  UserWork work{chip, read_kernel_source(job.at("kernel"), job.find("kernel_name")),
                cases.array().front().at("param_desc")};
  for (const char* key : {"blockdim", "blocks"}) {
    if (const auto blocks = job.find(key)) work.blocks = blocks->integer(1, kMaxBlocks);
  }
  if (const auto key = job.find("tiling_key")) work.tiling_key = key->unsigned_integer();

  constexpr ArgumentKind kKinds[] = {ArgumentKind::input, ArgumentKind::output, ArgumentKind::workspace,
                                     ArgumentKind::tiling};
  for (const JsonValue& text : work.argument_list.array()) {
    const size_t type = text.at("param_type").one_of({"input", "output", "workspace", "tiling", "fftsAddr"});
    // The vendor's compiler adds that parameter; the source does not have it.
    if (type == std::size(kKinds)) continue;
    Argument argument{text, kKinds[type], kArgumentKinds[static_cast<size_t>(kKinds[type])]};
    if (argument.is_tensor()) {
      read_tensor(argument, work.arguments);
    } else if (argument.kind == ArgumentKind::tiling) {
      read_tiling(argument);
    } else {
      text.allow_only({"param_type", "name", "user_workspace_size"});
      argument.layout.shape = {text.at("user_workspace_size").integer(0, tensors::kMaxBytes)};
    }
    work.arguments.push_back(std::move(argument));
  }
  return work;
}

}  // namespace aivsim::jobs
