#include <random>

#include "sim/config/json_edit.h"
#include "sim/config/names.h"
#include "tests/support/catch.h"

namespace aivsim::config {
namespace {

JsonValue parse(const std::string& text) { return JsonValue::parse(text, "a/j.json"); }

template <typename Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST_CASE("a value knows its line, column, key and spelling, past a BOM, comments and CRLF") {
  const JsonValue top = parse("\xEF\xBB\xBF{ // \"x\": {\r\n \"é\": /* ] */ [1e3, {\"b\":\"\\\"\"}], \"C\":-2}");
  CHECK(top.place() == "a/j.json:1:1");
  const JsonValue list = top.at("é");
  CHECK(list.spelling() == "[1e3, {\"b\":\"\\\"\"}]");
  CHECK(list.array()[0].place() == "a/j.json:2:16: é.0");
  CHECK(list.array()[0].integer(0, 1000) == 1000);
  CHECK(list.array()[1].at("b").string() == "\"");
  CHECK(top.at("c").spelling() == "-2");
}

TEST_CASE("whole numbers are exact or refused") {
  CHECK(parse("18446744073709551615").unsigned_integer() == UINT64_MAX);
  CHECK(parse("-9223372036854775808").integer(INT64_MIN, 0) == INT64_MIN);
  CHECK(parse("4.0").integer(4, 4) == 4);
  for (const char* text : {"1.5", "-1", "18446744073709551616", "1e30", "9007199254740993.0", "\"3\"", "true", "[1]"}) {
    CHECK_THROWS_AS(parse(text).unsigned_integer(), InputError);
  }
}

TEST_CASE("a duplicate or misspelt key is named with its place") {
  CHECK(error_of([] { parse("{\"a\": {\"b\": 1,\n \"b\": 2}}"); }) == "a/j.json:2:2: a: duplicate key 'b'");
  CHECK(error_of([] { parse(R"({"b": 1, "B": 2})").allow_only({"b"}); }) == "a/j.json:1:10: duplicate key 'B'");
  CHECK(error_of([] { parse(R"({"shpae": 1})").allow_only({"chip", "shape"}); }) ==
        "a/j.json:1:2: unknown key 'shpae'; did you mean 'shape'? Allowed: chip, shape");
}

TEST_CASE("JSON past a limit is refused") {
  const auto refused = [](const std::string& text, const char* cause) {
    return error_of([&] { parse(text); }).find(cause) != std::string::npos;
  };
  CHECK_NOTHROW(parse(std::string(kMaxJsonDepth, '[') + std::string(kMaxJsonDepth, ']')));
  CHECK(refused(std::string(1'000'000, '['), "nested more than 32"));
  CHECK(refused(std::string(kMaxJsonBytes, ' ') + '1', "larger than"));
  CHECK(refused(std::string("{}\0{", 4), "zero byte"));
  std::string many = "[";
  for (size_t count = 0; count < kMaxJsonValues; ++count) many += "0,";
  CHECK(refused(many + "0]", "more than 200000 values"));
}

TEST_CASE("a setting replaces or adds one value, and its path starts from the current folder") {
  const JsonValue top = parse(R"({"args": [{"file": "x"}, {"file": "y"}]})");
  const JsonValue changed = top.with("args.1.file", JsonValue::from_argument("k", "z.bin"))
                                .with("new.deep", JsonValue::from_argument("k", "[3]"));
  CHECK(changed.at("args").array()[0].at("file").path() == "a/x");
  CHECK(changed.at("args").array()[1].at("file").path() == "z.bin");
  CHECK(changed.at("new").at("deep").array()[0].place() == "--set k.0");
  CHECK_THROWS_AS(top.with("args.2.file", top), InputError);
}

TEST_CASE("types go by their usual names") {
  for (const char* name : {"float16", " HALF ", "fp16", "DT_FLOAT16", "torch.float16", "float16_t"}) {
    CHECK(find_element_type(name) == isa::ElementType::float16);
  }
  CHECK(find_element_type("float") == isa::ElementType::float32);
  CHECK(find_element_type("bf16") == isa::ElementType::bfloat16);
  CHECK(!find_element_type("float17"));
}

TEST_CASE("an edit keeps every other byte") {
  const auto edited = [](const char* text) {
    return std::string(with_member_text(parse(text), {"e", "c"}, "7").document());
  };
  CHECK(edited(R"({"e": { "c" :1e3 /*x*/}} // y)") == R"({"e": { "c" :7 /*x*/}} // y)");
  CHECK(edited(R"({"e": {}})") == R"({"e": {"c": 7}})");
  CHECK(edited(R"({ "a": 1 })") == R"({ "a": 1, "e": {"c": 7} })");
  CHECK(edited("{\r\n\t\"a\": 1 // one \r\n}\r\n") == "{\r\n\t\"a\": 1, // one \r\n\t\"e\": {\"c\": 7}\r\n}\r\n");
}

TEST_CASE("damaged JSON is refused, or is read and can be edited") {
  const std::string clean = "{\"a\": [1, -2.5e1, true], /* c */ \"e\": {\"b\": \"s\\n\"} // d\n}";
  const std::string_view alphabet = "{}[]\",:/*\n\r \\1e-\xC3";
  std::mt19937 random(3);
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text = clean;
    text.replace(random() % text.size(), random() % 3, random() % 3, alphabet[random() % alphabet.size()]);
    if (error_of([&] { parse(text).at("e").members(); }) != "no error") continue;
    ++accepted;
    INFO(text);
    REQUIRE(with_member_text(parse(text), {"e", "c"}, "7").at("e").at("c").spelling() == "7");
  }
  CHECK(accepted > 500);
}

}  // namespace
}  // namespace aivsim::config
