// The parts of the compile driver that need no compiler.
#include <random>

#include "sim/config/input_error.h"
#include "sim/runtime/build_cache.h"
#include "sim/runtime/compile_request.h"
#include "sim/runtime/launch_rewriter.h"
#include "sim/runtime/process.h"
#include "tests/support/catch.h"

namespace aivsim::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using runtime::CompileRequest;
using runtime::write_text;
using Texts = std::vector<std::string>;

std::string rewritten(const std::string& source) {
  return runtime::rewrite_launches(source, runtime::lex(source).tokens);
}

// The callees of the launches that were found.
Texts callees(const std::string& source) {
  const std::string text = rewritten(source), mark = "prepare_launch(\"";
  Texts found;
  for (size_t at = text.find(mark); at != text.npos; at = text.find(mark, at)) {
    at += mark.size();
    found.push_back(text.substr(at, text.find('"', at) - at));
  }
  return found;
}

TEST_CASE("the rewriter finds the whole callee after anything that may precede it") {
  for (const std::string before : {"", "x; ", "if (a > b) ", "else ", "return ", "do ", "case 1: ", "{ ", "f(), "}) {
    for (const std::string callee : {"k", "k<half>", "::k", "a::b::k<c<d<1>>, (2 > 1), 1 << 3>",
                                     "Ops<T>::template k<T>", "(*pointer)", "(k<1, 2>)", "table[i + 1]", "this->k",
                                     "pick(2)", "entries[0].k", "decltype(x)::k", "k<sizeof(T) <= 2>", "核"}) {
      CHECK(callees(before + callee + "<<<n, 0, s>>>(x);") == Texts{callee});
    }
  }
}

TEST_CASE("the rewriter finds the end of any grid") {
  for (const std::string grid :
       {"1", "n >> 1", "(a >>> (b))", "size<A<B>>", "a > b ? a : b, nullptr", "1'000, '>'", "[&] { return 1; }()",
        "/* >>>( */ 8", "\n# 4 \"k.asc\" 3 4\n__null\n# 4 \"k.asc\"\n"}) {
    const std::string text = rewritten("k<<<" + grid + ">>>(x);");
    INFO(text);
    CHECK(text.ends_with(grid + ")) (x);"));
  }
  CHECK(callees("a<<<1>>>(); b << <1>> > ();") == Texts{"a", "b"});
}

TEST_CASE("the rewriter leaves alone what is not a launch") {
  for (const std::string source :
       {"// k<<<1>>>()\n", "/* k<<<1>>>() */", R"x(puts("\" k<<<1>>>()");)x", R"x(u8R"a( )" k<<<1>>>() )a")x",
        "c = '\"'; puts(\"k<<<1>>>()\");", "n = 1'0; puts(\"' k<<<1>>>()\");", "#pragma k<<<1>>>()\n",
        "friend S& operator<<<A<B<C>>>(S&, T);", "k<<<1>>(x); a<b<c<d>>>(y);", "k<<<1>>>;", "<<<1>>>()", "k<<<"}) {
    CHECK(rewritten(source) == source);
  }
}

TEST_CASE("the rewriter keeps the line and column of every name") {
  const std::string source =
      "# 20 \"k.asc\"\n  first; kernel<type,\n\n width>\n   <<<blocks,\n stream>>>(value,\n last);";
  const auto place = [](const std::string& text, std::string_view name) {
    for (const runtime::Token& token : runtime::lex(text).tokens) {
      const size_t at = token.text.data() - text.data();
      if (token.text == name) return std::pair(token.line, at - text.rfind('\n', at));
    }
    throw std::runtime_error("the name is gone");
  };
  CHECK(place(source, "last").first == 25);
  for (const char* name : {"first", "kernel", "type", "width", "blocks", "stream", "value", "last"}) {
    CHECK(place(rewritten(source), name) == place(source, name));
  }
}

TEST_CASE("the rewriter survives random fragments, and changes nothing without a launch") {
  const Texts pieces = {"<<<",  ">>>", ">>>(", "<",  ">", "(",  ")",  "[",   "]",  "k", "::",    "\"",       "'",
                        "R\"(", "\n",  "# 1",  "\\", ";", "/*", "*/", "1'0", "->", ".", "else ", "template "};
  std::mt19937 random(4);
  int launches = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string source;
    for (size_t count = random() % 14; count > 0; --count) source += pieces[random() % pieces.size()];
    if (round % 2 == 0) source.insert(source.size() / 2, "k<<<");
    const bool has_launch = !callees(source).empty();
    launches += has_launch;
    if (has_launch == (rewritten(source) == source)) FAIL(source);
  }
  CHECK(launches > 50);
}

TEST_CASE("the lexer reads the names of included files from line markers") {
  CHECK(runtime::lex("# 1 \"a b.h\" 1\nx\n# 2 \"c\\\"\\\\\\303\\251.h\"\n# 9 \"a b.h\" 2\n").files ==
        Texts{"a b.h", "c\"\\é.h"});
}

TEST_CASE("a command line is sorted by step, in the vendor's spelling and the host's") {
  const auto request = CompileRequest::parse({"-dc", "--npu-soc=Ascend910B4", "--npu-arch", "dav-3510", "-I", "a b",
                                              "-DN=1", "-std=c++17", "-O2", "--cce-res-usage", "--cce-auto-sync=off",
                                              "k.asc", "-x", "asc", "k.inc", "-xnone", "x.o", "-lm", "-ok.o"});
  CHECK(request.goal == CompileRequest::Goal::object);
  CHECK(request.chip == "dav-3510");
  CHECK(!request.auto_sync);
  CHECK(request.output == "k.o");
  CHECK(request.preprocessor_options == Texts{"-I", "a b", "-DN=1"});
  CHECK(request.options == Texts{"-O2"});
  CHECK(request.sources().size() == 2);
  CHECK(request.inputs.back().text == "-lm");
  for (const char* bad : {"-o", "--npu-arch=", "--cce-auto-sync=maybe", "--cce-unheard-of", "-xfortran"}) {
    CHECK_THROWS_AS(CompileRequest::parse({bad}), config::InputError);
  }
}

struct Cached {
  Cached() {
    for (const char* name : {"cache", "early", "late"}) fs::create_directory(root.path() / name);
    write_text(header, "#if __has_include(\"optional.h\")");
  }

  fs::path store(const Texts& settings, fs::file_time_type started = fs::file_time_type::clock::now()) const {
    const runtime::TemporaryFolder work(cache.folder());
    write_text(work.path() / "product", std::string(1000, 'x'));
    return cache.store(settings, {{header}, {root.path() / "early"}}, work.path() / "product", started);
  }

  runtime::TemporaryFolder root;
  fs::path header = root.path() / "late" / "k.h";
  runtime::BuildCache cache{root.path() / "cache", 3000};
};

TEST_CASE_METHOD(Cached, "the cache finds a product until anything that affects it changes") {
  const fs::path product = store({"-Da", "b"});
  write_text(root.path() / "early" / "unrelated.h", "");
  CHECK(cache.find({"-Da", "b"}) == product);
  CHECK(!cache.find({"-D", "ab"}));
  SECTION("a header's text, at the same size and time") {
    const auto time = fs::last_write_time(header);
    write_text(header, "#if __has_include(\"optional.i\")");
    fs::last_write_time(header, time);
  }
  SECTION("a header is deleted") { fs::remove(header); }
  SECTION("a header appears earlier on the path") { write_text(root.path() / "early" / "k.h", ""); }
  SECTION("a header that was asked about appears") { write_text(root.path() / "early" / "optional.h", ""); }
  CHECK(!cache.find({"-Da", "b"}));
}

TEST_CASE_METHOD(Cached, "what was compiled while its source was being saved is used once and never found") {
  CHECK(fs::exists(store({"a"}, fs::last_write_time(header) - 1s)));
  CHECK(!cache.find({"a"}));
}

TEST_CASE_METHOD(Cached, "the cache keeps to its size by dropping what was used longest ago") {
  write_text(cache.folder() / "notes.txt", "mine");
  store({"used"});
  store({"unused"});
  for (const auto& entry : fs::directory_iterator(cache.folder())) {
    fs::last_write_time(entry, fs::file_time_type::clock::now() - 1h);
  }
  REQUIRE(cache.find({"used"}));
  store({"new"});
  CHECK(cache.find({"used"}));
  CHECK(cache.find({"new"}));
  CHECK(!cache.find({"unused"}));
  CHECK(fs::exists(cache.folder() / "notes.txt"));
}

}  // namespace
}  // namespace aivsim::test
