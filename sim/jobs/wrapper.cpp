#include "sim/jobs/wrapper.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "isa/core/kernel_entry.h"
#include "sim/jobs/source_edits.h"

namespace aivsim::jobs {
namespace {

void add_expressions(const JsonValue& value, const std::string& expression, std::set<std::string>& expressions) {
  expressions.insert(expression);
  if (value.is_array()) {
    for (const JsonValue& element : value.array()) add_expressions(element, expression + "[0]", expressions);
  } else if (value.is_object()) {
    for (const auto& [name, field] : value.members()) {
      if (!is_identifier(name)) field.fail("a field's name must be a C++ identifier");
      add_expressions(field, fmt::format("{}.{}", expression, name), expressions);
    }
  }
}

// The compiler then blames the job's key for a wrong name.
std::string from_job(std::string_view key) { return fmt::format("\n#line 1 \"the job's {}\"\n", key); }

std::string include(const std::filesystem::path& path) { return fmt::format("#include \"{}\"\n", path.string()); }

std::string exported_entry(const std::string& entry, const std::vector<Argument>& arguments) {
  std::string text, records;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string& record = arguments[index].record;
    if (!record.empty()) text += fmt::format("{}static {} {}{{}};", from_job("struct"), record, record_variable(index));
    records += record.empty() ? "nullptr, " : fmt::format("&{}, ", record_variable(index));
  }
  text += fmt::format("\nextern \"C\" const aivsim::isa::KernelEntry* {}() {{", isa::kKernelEntrySymbol);
  text += fmt::format("{}static auto aivsim_entry = aivsim::isa::entry_of({});\n", from_job("kernel.entry"), entry);
  text += fmt::format("static const void* const aivsim_records[] = {{{}nullptr}};\n", records);
  text += "static const aivsim::isa::Slot aivsim_fields[] = {";
  for (const std::string& field : field_expressions(arguments)) {
    text +=
        fmt::format("{}aivsim::isa::field_of({}, {}),", from_job("fields"), field.substr(0, field.find('.')), field);
  }
  text += "{}};\naivsim_entry.records = aivsim_records;\naivsim_entry.fields = aivsim_fields;\n";
  if (std::ranges::any_of(arguments, &Argument::atvoss)) {
    text = fmt::format("\n{}{}aivsim_entry.request_tiling = aivsim::atvoss::request_tiling;\n",
                       include("isa/atvoss/tiling.h"), text);
  }
  return text + "return &aivsim_entry;\n}\n";
}

}  // namespace

bool is_identifier(std::string_view text) {
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
  return !text.empty() && (text[0] < '0' || text[0] > '9') && std::ranges::all_of(text, is_letter);
}

std::string record_variable(size_t argument) { return fmt::format("aivsim_argument_{}", argument); }

std::set<std::string> field_expressions(const std::vector<Argument>& arguments) {
  std::set<std::string> expressions;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Argument& argument = arguments[index];
    if (argument.record.empty()) continue;
    expressions.insert(record_variable(index));
    if (!argument.value) continue;
    if (!argument.value->is_object()) argument.value->fail("must be an object with a key for each field");
    add_expressions(*argument.value, record_variable(index), expressions);
  }
  return expressions;
}

std::string wrapper_source(const KernelSource& source, const std::vector<Argument>& arguments) {
  // With the linker's --wrap=exit: a kernel that ended the process would leave no report, and perhaps status 0.
  std::string text =
      include("isa/core/kernel_entry.h") + "extern \"C\" [[noreturn]] void __wrap_exit(int) { __builtin_abort(); }\n";
  if (!source.tiling_header.empty()) text += tiling_structs_of(source.tiling_header);
  for (const std::filesystem::path& header : source.headers) text += include(header);
  if (source.is_cpu_operator) return text + include(source.file);
  if (const auto renamed = rename_library_function(source.file, source.entry)) {
    return text + renamed->source + exported_entry(renamed->entry, arguments);
  }
  return text + include(source.file) + exported_entry(source.entry, arguments);
}

}  // namespace aivsim::jobs
