#include "sim/config/cost_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/config/names.h"

namespace aivsim::config {
namespace {

using isa::ElementType;

constexpr size_t kMaxRows = 1000;
constexpr int64_t kMostCycles = 10000;

std::set<isa::Opcode> read_opcodes(const JsonValue& list) {
  std::vector<std::string> names;
  for (const isa::OpcodeInfo& opcode : isa::kOpcodes) names.emplace_back(opcode.name);
  std::set<isa::Opcode> opcodes;
  for (const JsonValue& item : list.array()) opcodes.insert(static_cast<isa::Opcode>(item.one_of(names)));
  return opcodes;
}

// "b8" to "b64" stand for every type of that width.
std::set<ElementType> read_types(const JsonValue& list) {
  std::set<ElementType> types;
  for (const JsonValue& item : list.array()) {
    const std::optional<size_t> width = find_name(item.string(), {"b8", "b16", "b32", "b64"});
    if (!width) types.insert(item.element_type());
    for (size_t index = 0; width && index < isa::kElementTypeCount; ++index) {
      if (const auto type = static_cast<ElementType>(index); bits(type) == 8U << *width) types.insert(type);
    }
  }
  return types;
}

std::vector<isa::ScalarSlot> read_forms(const std::optional<JsonValue>& form) {
  const std::vector both{isa::ScalarSlot::none, isa::ScalarSlot::b};
  return form ? std::vector{both[form->one_of({"vector", "scalar"})]} : both;
}

class Row {
 public:
  explicit Row(const JsonMember& first) : name_(first.name), versions_{first.value} {}

  const std::string& name() const { return name_; }
  void amend(const JsonValue& version) { versions_.push_back(version); }

  void price(CostTable& table, isa::Generation generation) const {
    OperationCost cost = read_cost(generation);
    const std::optional<JsonValue> origin = find("origin");
    if (origin && read_provenance(*origin) == Provenance::assumed) cost.assumed_row = table.add_assumed_row(name_);
    const std::vector<isa::ScalarSlot> forms = read_forms(find("form"));
    const std::optional<JsonValue> result_list = find("results");
    const std::set<ElementType> sources = read_types(at("types"));
    const std::set<ElementType> results = result_list ? read_types(*result_list) : std::set<ElementType>{};
    for (const isa::Opcode opcode : read_opcodes(at("operations"))) {
      for (const isa::ScalarSlot form : forms) {
        for (const ElementType type : sources) {
          if (!result_list) table.set({opcode, type, type, form}, cost);
          for (const ElementType result : results) table.set({opcode, type, result, form}, cost);
        }
      }
    }
  }

 private:
  std::optional<JsonValue> find(std::string_view field) const {
    for (auto version = versions_.rbegin(); version != versions_.rend(); ++version) {
      if (std::optional<JsonValue> value = version->find(field)) return value;
    }
    return std::nullopt;
  }

  JsonValue at(std::string_view field) const {
    const std::optional<JsonValue> value = find(field);
    return value ? *value : versions_.back().at(field);
  }

  OperationCost read_cost(isa::Generation generation) const {
    std::vector<std::string> fields{"operations", "types", "results", "form", "interval", "latency", "origin", "note"};
    if (generation == isa::Generation::a2) fields.emplace_back("passes");
    if (generation == isa::Generation::a950) fields.insert(fields.end(), {"unit", "first_port_only", "steps"});
    for (const JsonValue& version : versions_) version.allow_only(fields);
    OperationCost cost;
    cost.interval = at("interval").integer(1, kMostCycles);
    cost.latency = at("latency").integer(1, kMostCycles);
    if (const auto passes = find("passes")) cost.passes = passes->integer(1, 8);
    if (generation == isa::Generation::a2) return cost;
    cost.unit = static_cast<Unit>(at("unit").one_of({std::begin(kUnitNames), std::end(kUnitNames)}));
    if (const auto single = find("first_port_only")) cost.first_port_only = single->boolean();
    if (const auto steps = find("steps")) cost.steps = steps->integer(1, 1000);
    return cost;
  }

  std::string name_;
  std::vector<JsonValue> versions_;
};

}  // namespace

Provenance read_provenance(const JsonValue& origin) {
  return static_cast<Provenance>(origin.one_of({"documented", "measured", "fitted", "assumed"}));
}

CostTable read_costs(const std::vector<JsonValue>& layers, isa::Generation generation) {
  std::vector<Row> rows;
  for (const JsonValue& layer : layers) {
    for (const JsonMember& member : layer.members()) {
      const auto known = std::ranges::find_if(rows, [&](const Row& row) { return same_name(row.name(), member.name); });
      if (known != rows.end()) {
        known->amend(member.value);
        continue;
      }
      if (rows.size() == kMaxRows) member.value.fail(fmt::format("a chip has at most {} cost rows", kMaxRows));
      if (!member.value.find("operations")) {
        std::vector<std::string> names(rows.size());
        std::ranges::transform(rows, names.begin(), &Row::name);
        member.value.fail(fmt::format("a new row needs 'operations'. To change a row, use its name: {}",
                                      suggest(member.name, names)));
      }
      rows.emplace_back(member);
    }
  }
  CostTable table;
  for (const Row& row : rows) row.price(table, generation);
  return table;
}

}  // namespace aivsim::config
