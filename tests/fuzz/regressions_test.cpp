// Faults of the kinds that fuzzing has found.
#include "isa/core/issue.h"
#include "sim/config/json_file.h"
#include "sim/runtime/process.h"
#include "tests/support/bench.h"

namespace aivsim::test {
namespace {

template <typename Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const config::InputError& error) {
    return error.what();
  }
  return "";
}

TEST_CASE("a chip's name is plain text") {
  const runtime::TemporaryFolder folder;
  const auto name_of = [&](const std::string& file, const std::string& more) {
    runtime::write_text(folder.path() / file, R"({"extends": "910B1")" + more + "}");
    return config::load_chip(folder.path() / file).name;
  };
  for (const std::string name : {"", " ", "\\u001b[2J", "a\\nb", "\\u009b2J", "\\u007f"}) {
    const std::string refusal = refusal_of([&] { name_of("a.json", R"(, "name": ")" + name + '"'); });
    CHECK(refusal.ends_with("name: must have 1 to 100 bytes, with no control character"));
  }
  CHECK(name_of("a.json", R"(, "name": "昇腾 é")") == "昇腾 é");
  CHECK(name_of("\x1b[2J.json", "") == "\\x1b[2J");
}

TEST_CASE("a refusal shows a key's control characters as text") {
  const auto text = config::JsonValue::parse(R"({"\u001b[2J": 1})", "a.json");
  CHECK(refusal_of([&] { text.members().front().value.string(); }).starts_with("a.json:1:15: \\x1b[2J: must be"));
}

// Under UBSan, which checks the sum of UB's base and each address.
TEST_CASE("an operand that moves no byte may have any address") {
  constexpr isa::UbAddress kWild = uint64_t{1} << 63;
  constexpr auto kType = isa::ElementType::uint16;
  const isa::Origin origin(isa::Site::here(), "test", isa::AutoSync::eligible);
  Bench bench("950PR");
  uint16_t filled = 0;
  uint64_t kept = 1;
  CHECK(bench.run([&] {
    isa::MemoryVector instruction{
        .a = {kWild}, .b = {kWild}, .bits = {kWild}, .lanes = isa::LaneSource::count, .count = 64};
    instruction.operation = {
        .opcode = isa::Opcode::fill, .type = kType, .scalar_slot = isa::ScalarSlot::a, .scalar = 7};
    issue(instruction, origin);

    instruction.operation = {.opcode = isa::Opcode::compress, .type = kType, .scalar_slot = isa::ScalarSlot::b};
    std::swap(instruction.dst, instruction.a);
    issue(instruction, origin);
    kept = read_state(isa::StateRegister::kept_lanes, origin);

    isa::VectorRegister reg{};
    const isa::MaskRegister none{};
    issue({.opcode = isa::Opcode::store, .type = kType, .address = kWild, .reg = &reg, .mask = &none}, origin);
    filled = *static_cast<uint16_t*>(issue(isa::ScalarAccess{.bytes = 2, .address = 126}, origin));
  }));
  INFO(bench.finding_text());
  CHECK(bench.findings().empty());
  CHECK(filled == 7);
  CHECK(kept == 0);
}

}  // namespace
}  // namespace aivsim::test
