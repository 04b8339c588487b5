// Faults of the kinds that fuzzing has found.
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

}  // namespace
}  // namespace aivsim::test
