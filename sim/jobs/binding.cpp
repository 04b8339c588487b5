#include "sim/jobs/binding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <map>

#include "sim/jobs/wrapper.h"

namespace aivsim::jobs {
namespace {

using isa::Slot;
using Kind = Slot::Kind;
using Fields = std::map<std::string, Slot>;

constexpr size_t kAtvossSplitBytes = 16;

std::string describe(const Slot& slot) {
  switch (slot.kind) {
    case Kind::number: return fmt::format("a scalar {}", isa::name(slot.type));
    case Kind::array: return fmt::format("an array of {}", slot.count);
    case Kind::record: return fmt::format("a struct of {} bytes", slot.bytes);
    case Kind::pointer_to_numbers: return fmt::format("a pointer to {}", isa::name(slot.type));
    case Kind::pointer: break;
  }
  return "a pointer";
}

void store_number(const JsonValue& value, const Slot& slot, std::byte* target) {
  const uint64_t encoding = read_number(value, slot.type);
  std::memcpy(target, &encoding, isa::bytes(slot.type));
}

// Slots give the offsets in the first entry of each array, so `record` moves on by the entries passed.
void store_field(const JsonValue& value, const std::string& expression, const Fields& fields, std::byte* record) {
  const Slot& slot = fields.at(expression);
  if (slot.kind == Kind::number) return store_number(value, slot, record + slot.offset);
  if (slot.kind == Kind::record && value.is_object()) {
    for (const auto& [name, field] : value.members()) {
      store_field(field, fmt::format("{}.{}", expression, name), fields, record);
    }
  } else if (slot.kind == Kind::array && value.is_array()) {
    if (value.array().size() > slot.count) {
      value.fail(fmt::format("has {} entries, but the field is {}", value.array().size(), describe(slot)));
    }
    for (const JsonValue& element : value.array()) {
      store_field(element, expression + "[0]", fields, record);
      record += slot.bytes / slot.count;
    }
  } else {
    value.fail("does not suit the field, which is " + describe(slot));
  }
}

bool suits(const Argument& argument, size_t bytes, const Slot& parameter) {
  switch (parameter.kind) {
    case Kind::number: return argument.kind == ArgumentKind::scalar;
    case Kind::record: return argument.kind == ArgumentKind::tiling && bytes == parameter.bytes;
    case Kind::pointer_to_numbers:
      if (argument.is_tensor()) return argument.layout.type == parameter.type;
      [[fallthrough]];
    case Kind::pointer: return argument.kind != ArgumentKind::scalar;
    case Kind::array: break;
  }
  return false;
}

std::string describe(const Argument& argument, size_t bytes) {
  if (argument.is_tensor()) return fmt::format("a tensor of {}", isa::name(argument.layout.type));
  if (argument.kind == ArgumentKind::tiling) return fmt::format("tiling data of {} bytes", bytes);
  return fmt::format("of kind '{}'", kArgumentKinds[static_cast<size_t>(argument.kind)]);
}

void require_count(const UserWork& work, const isa::KernelEntry& entry) {
  if (work.arguments.size() == entry.parameter_count) return;
  std::vector<std::string> parameters;
  for (const Slot& slot : std::span(entry.parameters, entry.parameter_count)) parameters.push_back(describe(slot));
  work.argument_list.fail(fmt::format("has {} arguments, but {} takes {} ({})", work.arguments.size(),
                                      work.source.entry, parameters.size(), fmt::join(parameters, ", ")));
}

}  // namespace

std::vector<std::vector<std::byte>> bind_arguments(const UserWork& work, const isa::KernelEntry& entry) {
  require_count(work, entry);
  Fields fields;
  const Slot* next_field = entry.fields;
  for (const std::string& expression : field_expressions(work.arguments)) fields[expression] = *next_field++;

  std::vector<std::vector<std::byte>> values(work.arguments.size());
  for (size_t index = 0; index < values.size(); ++index) {
    const Argument& argument = work.arguments[index];
    const Slot& parameter = entry.parameters[index];
    std::vector<std::byte>& value = values[index];
    if (!argument.record.empty()) {
      const auto* initial = static_cast<const std::byte*>(entry.records[index]);
      value.assign(initial, initial + fields.at(record_variable(index)).bytes);
      if (argument.value) store_field(*argument.value, record_variable(index), fields, value.data());
    }
    const size_t bytes = value.size() + argument.layout.bytes();
    if (!suits(argument, bytes, parameter)) {
      argument.text.fail(fmt::format("'{}' is {}, but parameter {} of {} is {}", argument.name,
                                     describe(argument, bytes), index + 1, work.source.entry, describe(parameter)));
    }
    if (argument.atvoss && bytes < kAtvossSplitBytes) argument.text.fail("is too small to be ATVOSS's tiling data");
    if (argument.kind == ArgumentKind::scalar) {
      value.resize(parameter.bytes);
      store_number(*argument.value, parameter, value.data());
    }
  }
  return values;
}

}  // namespace aivsim::jobs
