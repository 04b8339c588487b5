#include <algorithm>

#include "isa/semantics/elements.h"
#include "sim/config/chip_file.h"
#include "sim/config/input_error.h"
#include "sim/runtime/process.h"
#include "tests/support/catch.h"

namespace aivsim::config {
namespace {

using isa::ElementType;
using isa::Opcode;

class ChipFolder {
 public:
  void write(const std::string& name, const std::string& text) const {
    runtime::write_text(folder_.path() / name, text);
  }
  Chip load(const std::string& name, const std::vector<ChipSetting>& settings = {}) const {
    return load_chip(name, settings, folder_.path());
  }
  // Empty if the chip loads.
  std::string refusal(const std::string& name, const std::vector<ChipSetting>& settings = {}) const {
    try {
      load(name, settings);
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  }

 private:
  runtime::TemporaryFolder folder_;
};

bool mentions(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

TEST_CASE("a chip has what it extends, less what it changes") {
  const Chip base = load_chip("910B1"), derived = load_chip("ascend910b3");
  CHECK(derived.name == "910B3");
  CHECK(derived.cores == 40);
  CHECK(derived.clock_mhz == 1800);
  CHECK(derived.ub.bytes == base.ub.bytes);
  CHECK(derived.vector.costs.costs() == base.vector.costs.costs());
}

TEST_CASE("a user's file overrides its base, and a setting overrides the file") {
  const ChipFolder folder;
  folder.write("big.json",
               R"({"extends": "910B1", "cores": 8, "ub": {"bytes": 262144}, "costs": {"add": {"latency": 5}}})");
  folder.write("bigger.json", R"({"extends": "big.json", "cores": {"value": 16, "unit": "cores"}})");
  const Chip chip = folder.load("bigger.json", {{"ub.bytes", "524288"}, {"costs.add.interval", "3"}});
  CHECK(chip.name == "bigger");
  CHECK(chip.cores == 16);
  CHECK(chip.ub.bytes == 524288);
  CHECK(chip.ub.bank_groups == 16);
  const OperationCost& add = *chip.vector.costs.find({Opcode::add, ElementType::float16});
  CHECK(add.interval == 3);
  CHECK(add.latency == 5);
}

TEST_CASE("a new cost row gives a chip an operation that it lacked") {
  const ChipFolder folder;
  folder.write("more.json", R"({"extends": "910B1",
      "costs": {"xor": {"operations": ["bit_xor"], "types": ["int32"], "interval": 2, "latency": 9}}})");
  CHECK(load_chip("910B1").vector.costs.find({Opcode::bit_xor, ElementType::int32}) == nullptr);
  CHECK(folder.load("more.json").vector.costs.find({Opcode::bit_xor, ElementType::int32})->interval == 2);
}

TEST_CASE("a row's lists may repeat themselves at any length, and its form prices only that form") {
  std::string operations = R"("bit_xor")", results = R"("int16")";
  for (int count = 0; count < 30'000; ++count) {
    operations += R"(, "bit_xor")";
    results += R"(, "int16")";
  }
  const ChipFolder folder;
  folder.write("long.json", R"({"extends": "910B1", "costs": {"xor": {"types": ["b32"], "form": "scalar", "interval": 2,
      "latency": 9, "operations": [)" +
                                operations + R"(], "results": [)" + results + "]}}}");
  const CostTable costs = folder.load("long.json").vector.costs;
  CHECK(costs.find({Opcode::bit_xor, ElementType::float32, ElementType::int16, isa::ScalarSlot::b}) != nullptr);
  CHECK(costs.find({Opcode::bit_xor, ElementType::float32, ElementType::int16}) == nullptr);
}

TEST_CASE("a number that the user gives is no longer an assumption") {
  const auto assumes = [](const Chip& chip) {
    return std::ranges::count(chip.assumed, "sync.cross_core_cycles", &AssumedNumber::key);
  };
  CHECK(assumes(load_chip("910B4")) == 1);
  CHECK(assumes(load_chip("910B4", {{"sync.cross_core_cycles", "123"}})) == 0);
}

TEST_CASE("an unknown key or an impossible chip is refused with its file and key") {
  const auto [members, key] = GENERATE(table<std::string, std::string>({
      {R"("coers": 4)", "coers"},
      {R"("ub": {"size": 4})", "size"},
      {R"("vector": {"ports": 2})", "ports"},  // the 950's
      {R"("costs": {"addd": {"latency": 1}})", "addd"},
      {R"("costs": {"add": {"speed": 1}})", "speed"},
      {R"("costs": {"add": {"interval": 0}})", "interval"},
      {R"("cores": 0)", "cores"},
      {R"("cores": 2.5)", "cores"},
      {R"("clock_mhz": {"value": 2, "unit": "GHz"})", "unit"},
      {R"("ub": {"bytes": 65537})", "ub.bytes"},
      {R"("ub": {"bank_groups": 12})", "ub.bank_groups"},
      {R"("memory": {"hbm_read_gb_per_s": 0})", "hbm_read_gb_per_s"},
      {R"("generation": "950")", "generation"},
  }));
  const ChipFolder folder;
  folder.write("bad.json", R"({"extends": "910B1", )" + members + "}");
  const std::string message = folder.refusal("bad.json");
  CAPTURE(members, message);
  CHECK(mentions(message, "bad.json:1:"));
  CHECK(mentions(message, key));
}

TEST_CASE("a bad setting, a missing number, a missing base and a circle of files are refused") {
  const ChipFolder folder;
  folder.write("bare.json", R"({"generation": "A2"})");
  folder.write("orphan.json", R"({"extends": "910B9"})");
  folder.write("a.json", R"({"extends": "b.json"})");
  folder.write("b.json", R"({"extends": "a.json"})");
  CHECK(mentions(folder.refusal("910B1", {{"ub.byte", "1"}}), "ub.byte"));
  CHECK(mentions(folder.refusal("bare.json"), "'cores' is missing"));
  CHECK(mentions(folder.refusal("orphan.json"), "910B9"));
  CHECK(mentions(folder.refusal("a.json"), "extends itself"));
}

TEST_CASE("every element operation that a chip prices has a rule") {
  const Chip chip = load_chip(GENERATE("910B1", "950PR"));
  for (size_t code = 0; code < isa::kOpcodeCount; ++code) {
    const auto opcode = static_cast<Opcode>(code);
    if (info(opcode).shape > isa::Shape::reduce_pair) continue;
    std::string without_rule;
    for (size_t pair = 0; pair < isa::kElementTypeCount * isa::kElementTypeCount; ++pair) {
      const isa::Operation operation{opcode, static_cast<ElementType>(pair / isa::kElementTypeCount),
                                     static_cast<ElementType>(pair % isa::kElementTypeCount)};
      isa::Operation with_scalar = operation;
      with_scalar.scalar_slot = isa::ScalarSlot::b;
      const bool priced =
          chip.vector.costs.find(operation) != nullptr || chip.vector.costs.find(with_scalar) != nullptr;
      if (priced && !semantics::has_rule(operation)) {
        without_rule += std::string(name(operation.type)) + ">" + name(operation.result) + " ";
      }
    }
    CAPTURE(chip.name, name(opcode), without_rule);
    CHECK(without_rule.empty());
  }
}

TEST_CASE("the manual explains every number of a chip") {
  const std::string manual = runtime::read_text("docs/chips.md");
  for (std::string key : chip_keys()) {
    if (key.starts_with("store.")) key.replace(0, 5, "load");
    CAPTURE(key);
    CHECK(mentions(manual, "`" + key + "`"));
  }
}

}  // namespace
}  // namespace aivsim::config
