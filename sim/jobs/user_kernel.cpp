// Reads the `kernel` and `args` of a job for a user's kernel.
#include "sim/jobs/user_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "sim/config/names.h"
#include "sim/jobs/wrapper.h"

namespace aivsim::jobs {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxNameLength = 100;
constexpr int64_t kAtvossTilingBytes = 1024;

const std::vector<JsonValue>& list_at(const JsonValue& object, const char* key) {
  static const std::vector<JsonValue> none;
  return object.find(key) ? object.at(key).array() : none;
}

fs::path source_file(const JsonValue& value) {
  const fs::path path = value.path();
  if (!fs::is_regular_file(path)) value.fail(fmt::format("there is no file {}", config::in_quotes(path.string())));
  if (path.string().find_first_of("\"\r\n") != std::string::npos) {
    value.fail("C++ cannot include a file whose path has a double quote or a line break");
  }
  return path;
}

// A function or a type, perhaps qualified or with template arguments.
std::string cpp_name(const JsonValue& value) {
  const std::string& name = value.string();
  const bool plain = name.find_first_of(";{}#\"\\/\r\n") == std::string::npos;
  if (!plain || name.find_first_not_of(' ') == std::string::npos)
    value.fail(config::in_quotes(name) + " is not a C++ name");
  return name.substr(name.find_first_not_of(' '));
}

std::string define_flag(const config::JsonMember& define) {
  const auto& [name, value] = define;
  if (!is_identifier(name)) value.fail("a macro's name must be a C++ identifier");
  if (value.is_array() || value.is_object() || value.kind() == JsonValue::Kind::null) {
    value.fail("must be a string, a number, true or false");
  }
  return fmt::format("-D{}={}", name, value.is_string() ? value.string() : value.spelling());
}

isa::CpuAttribute read_attribute(const config::JsonMember& attribute) {
  const auto& [name, value] = attribute;
  const auto is_whole = [](const JsonValue& number) {
    return number.spelling().find_first_of(".eE") == std::string::npos;
  };
  if (value.is_string()) return {name, value.string()};
  if (value.kind() == JsonValue::Kind::boolean) return {name, value.boolean()};
  if (!value.is_array()) {
    if (value.is_number() && is_whole(value)) return {name, value.integer(INT64_MIN, INT64_MAX)};
    return {name, value.number()};
  }
  const bool all_whole = std::ranges::all_of(value.array(), is_whole);
  std::vector<int64_t> integers;
  std::vector<double> reals;
  for (const JsonValue& number : value.array()) {
    reals.push_back(number.number());
    if (all_whole) integers.push_back(number.integer(INT64_MIN, INT64_MAX));
  }
  if (all_whole) return {name, integers};
  return {name, reals};
}

void read_tensor(Argument& argument, size_t position) {
  const JsonValue& text = argument.text;
  std::vector<std::string> keys{"name", "kind", "dtype", "shape"};
  if (argument.kind != ArgumentKind::output) keys.insert(keys.end(), {"file", "values", "fill", "random"});
  if (argument.is_result()) keys.emplace_back("expect");
  text.allow_only(keys);

  const auto expect = text.find("expect");
  std::optional<JsonValue> file = text.find("file");
  if (!file && expect) file = expect->is_string() ? expect : expect->find("file");
  argument.layout = read_layout(text, file);
  if (argument.kind != ArgumentKind::output) {
    argument.contents = read_contents(text, argument.layout).value_or(default_random(argument.layout.type, position));
  }
  if (expect) argument.expected = read_expected(*expect, argument.layout);
}

void read_tiling(Argument& argument) {
  const JsonValue& text = argument.text;
  text.allow_only({"name", "kind", "struct", "fields", "file", "atvoss"});
  if (const auto atvoss = text.find("atvoss")) argument.atvoss = atvoss->boolean();
  if (const auto file = text.find("file")) {
    if (text.find("struct") || text.find("fields")) file->fail("cannot be combined with 'struct' and 'fields'");
    argument.contents = file->path();
    const uint64_t bytes = file->blame([path = file->path()] { return tensors::TensorFile(path).data_bytes(); });
    argument.layout.shape = {static_cast<int64_t>(bytes)};
  } else if (argument.atvoss && !text.find("struct") && !text.find("fields")) {
    argument.layout.shape = {kAtvossTilingBytes};
  } else {
    argument.record = cpp_name(text.at("struct"));
    argument.value = text.find("fields");
  }
}

Argument read_argument(const JsonValue& text, const std::vector<Argument>& earlier) {
  if (!text.find("kind")) {
    text.allow_only({"kind", "name", "dtype", "shape", "file", "values", "fill", "random", "expect", "value", "bytes",
                     "struct", "fields", "atvoss"});
  }
  Argument argument{text, static_cast<ArgumentKind>(text.at("kind").one_of(kArgumentKinds))};
  argument.name = kArgumentKinds[static_cast<size_t>(argument.kind)];
  if (argument.is_tensor()) {
    read_tensor(argument, earlier.size());
  } else if (argument.kind == ArgumentKind::tiling) {
    read_tiling(argument);
  } else if (argument.kind == ArgumentKind::scalar) {
    text.allow_only({"name", "kind", "value"});
    argument.value = text.at("value");
  } else if (argument.kind == ArgumentKind::workspace) {
    text.allow_only({"name", "kind", "bytes"});
    argument.layout.shape = {text.at("bytes").integer(0, tensors::kMaxBytes)};
  } else {
    text.allow_only({"name", "kind"});
  }
  if (argument.is_tensor() || text.find("name")) argument.name = read_argument_name(text.at("name"), earlier);
  return argument;
}

void require_only_tensors(const JsonValue& job, const std::vector<Argument>& arguments) {
  for (const char* key : {"blocks", "tiling_key"}) {
    if (job.find(key)) job.at(key).fail("has no meaning for an AI CPU operator");
  }
  for (const Argument& argument : arguments) {
    if (!argument.is_tensor()) argument.text.fail("an AI CPU operator takes only tensors; see 'kernel.attributes'");
  }
}

}  // namespace

KernelSource read_kernel_source(const JsonValue& kernel, const std::optional<JsonValue>& default_entry) {
  kernel.allow_only(
      {"source", "entry", "defines", "include_dirs", "headers", "tiling_header", "flags", "operator", "attributes"});
  KernelSource source{source_file(kernel.at("source"))};
  if (const auto name = kernel.find("operator")) {
    if (kernel.find("entry")) name->fail("names an AI CPU operator, so 'entry' has no use");
    source.entry = name->string();
    source.is_cpu_operator = true;
  } else {
    source.entry = cpp_name(default_entry && !kernel.find("entry") ? *default_entry : kernel.at("entry"));
  }
  if (const auto attributes = kernel.find("attributes")) {
    if (!source.is_cpu_operator) attributes->fail("only an AI CPU operator has attributes");
    std::ranges::transform(attributes->members(), std::back_inserter(source.attributes), read_attribute);
  }
  if (const auto defines = kernel.find("defines")) {
    std::ranges::transform(defines->members(), std::back_inserter(source.flags), define_flag);
  }
  for (const JsonValue& folder : list_at(kernel, "include_dirs")) {
    if (!fs::is_directory(folder.path()))
      folder.fail("there is no folder " + config::in_quotes(folder.path().string()));
    source.flags.push_back("-I" + folder.path().string());
  }
  for (const JsonValue& flag : list_at(kernel, "flags")) source.flags.push_back(flag.string());
  for (const JsonValue& header : list_at(kernel, "headers")) source.headers.push_back(source_file(header));
  if (const auto header = kernel.find("tiling_header")) source.tiling_header = source_file(*header);
  return source;
}

std::string read_argument_name(const JsonValue& name, const std::vector<Argument>& earlier) {
  const std::string& text = name.string();
  const auto is_special = [](unsigned char letter) { return letter == '/' || letter == '.' || std::iscntrl(letter); };
  if (text.empty() || text.size() > kMaxNameLength || std::ranges::any_of(text, is_special)) {
    name.fail(fmt::format("must have 1 to {} bytes, with no dot, slash or control character", kMaxNameLength));
  }
  if (std::ranges::count(earlier, text, &Argument::name) != 0) name.fail("an earlier argument has this name too");
  return text;
}

Work read_user_work(const JsonValue& job, const config::Chip& chip) {
  constexpr size_t kMaxArguments = 256;
  UserWork work{chip, read_kernel_source(job.at("kernel")), job.at("args")};
  if (work.argument_list.array().size() > kMaxArguments) {
    work.argument_list.fail(fmt::format("has more than the limit of {} arguments", kMaxArguments));
  }
  for (const JsonValue& text : work.argument_list.array())
    work.arguments.push_back(read_argument(text, work.arguments));
  if (const auto blocks = job.find("blocks")) work.blocks = blocks->integer(1, kMaxBlocks);
  if (const auto key = job.find("tiling_key")) work.tiling_key = key->unsigned_integer();
  if (work.source.is_cpu_operator) require_only_tensors(job, work.arguments);
  return work;
}

}  // namespace aivsim::jobs
