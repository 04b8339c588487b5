// Jobs for users' kernels, through the real program and compiler.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/config/chip_file.h"
#include "tests/jobs/page.h"

namespace aivsim::test {
namespace {

TEST_CASE("a kernel receives each kind of argument, and new values need no compiler") {
  const Workspace workspace;
  // The wrapped compiler counts its calls.
  workspace.write("cxx", "#!/bin/sh\nprintf . >>calls\nexec c++ \"$@\"\n");
  const std::string run = "chmod +x cxx; CXX=./cxx aivsim run echo.json ";
  const Outcome first = workspace.run(run + "--json");
  REQUIRE(first.status == 0);
  CHECK(first.json()["launches"][0]["kernel"] == "echo<float, 1>");
  CHECK(first.errors == "hello\n");
  CHECK(workspace.values<int64_t>("aivsim-out/seen.npy", 12) ==
        std::vector<int64_t>{1, -3, 9007199254740993, 1, -5, 6, 0, 8, 10, 41, 9, 77});
  const std::string calls = workspace.read("calls");
  CHECK(!calls.empty());

  const Outcome wrong =
      workspace.run(run + "--set args.factor.value=2.0000005 --set args.tiling.fields.ranges.1.high=1e3");
  CHECK(wrong.status == 1);
  CHECK((wrong.says("3.0000005") && wrong.says("2 ULP")));
  CHECK(workspace.values<int64_t>("aivsim-out/seen.npy", 12)[5] == 1000);
  CHECK(workspace.run(run + "--set args.factor.value=2.0000005 --set args.x.expect.rtol=1e-6").status == 0);

  const std::pair<const char*, const char*> kCases[] = {
      {"args.x.dtype=half", "'x' is a tensor of float16, but parameter 1 of echo<float, 1> is a pointer to float32"},
      {R"(args.2='{"kind": "scalar", "value": 1}')", "parameter 3 of echo<float, 1> is a pointer"},
      {R"(args.mode='{"kind": "null"}')", "is a scalar int16"},
      {"args.mode.value=32768", "from -32768 to 32767"},
      {"args.tiling.fields.scale=1e5", "too large for float16"},
      {"args.tiling.fields.grid=[[1],[2],[3]]", "has 3 entries, but the field is an array of 2"},
      {"args.x.values=[1]", "has 1 numbers, but float32 [2, 2] takes 4"},
      {"args.seen.name=../y", "no dot, slash"},
      {"args.seen.name=x", "has this name too"}};
  for (const auto& [setting, message] : kCases) CHECK(workspace.run(run + "--set " + setting).refused(message));
  CHECK(workspace.read("calls") == calls);
}

TEST_CASE("a macro reaches the kernel as it was typed") {
  const Workspace workspace;
  REQUIRE(workspace.run(R"(aivsim run echo.json '-DEXTRA="A"[0]')").status == 0);
  CHECK(workspace.values<int64_t>("aivsim-out/seen.npy", 12)[10] == 'A');
}

TEST_CASE("a path in an option may hold a space that does not break") {
  const Workspace workspace;
  workspace.write("a\u00A0b.asc", workspace.read("echo.asc"));
  CHECK(workspace.run("aivsim run echo.json --source a\u00A0b.asc").status == 0);
  CHECK(workspace.run("aivsim sweep echo.json --over kernel.source=a\u00A0b.asc").status == 0);
}

TEST_CASE("letter case matters in the names of macros and fields, and not in the rest of a key") {
  const Workspace workspace;
  REQUIRE(workspace.run("aivsim run echo.json -Dextra=1 --set ARGS.tiling.Fields.preset=5").status == 0);
  CHECK(workspace.values<int64_t>("aivsim-out/seen.npy", 3) == std::vector<int64_t>{5, 9, 77});
  CHECK(workspace.run("aivsim run echo.json --set args.tiling.fields.Scale=1").refused("Scale"));
  const std::string sweep = "aivsim sweep echo.json --over kernel.defines.EXTRA=9 ";
  CHECK(workspace.run(sweep + "--over kernel.defines.extra=1 --set kernel.defines.Extra=2").status == 0);
  CHECK(workspace.read("aivsim-out/sweep.csv").starts_with("kernel.defines.EXTRA,kernel.defines.extra,cycles"));
  CHECK(workspace.run(sweep + "--set Kernel.Defines.EXTRA=2").refused("also set by an option"));
}

TEST_CASE("a kernel that ends the process fails at its own line, and sees its key in #if") {
  const Workspace workspace;
  workspace.write("k.asc", "#include <cstdlib>\n#if TILING_KEY_VAR == 3\n__global__ void k() { exit(0); }\n#endif\n");
  const Outcome outcome = workspace.run_job(
      R"({"chip": "910B1", "kernel": {"source": "k.asc", "entry": "k"}, "tiling_key": 3, "args": []})", "--json");
  REQUIRE(outcome.status == 1);
  CHECK(outcome.json()["findings"][0]["kind"] == "trap");
  CHECK(outcome.says("k.asc:3: error"));
}

TEST_CASE("a wrong entry, field or argument count is refused") {
  const Workspace workspace;
  CHECK(workspace.run("aivsim run echo.json --entry ecko").refused("kernel.entry"));
  CHECK(workspace.run("aivsim run echo.json --set args.tiling.fields.scalee=1").refused("scalee"));
  CHECK(workspace.run("aivsim run echo.json --set args=[]").refused("has 0 arguments, but echo<float, 1> takes 8"));
  CHECK(workspace.run("aivsim run echo.json --source none.asc").refused("there is no file 'none.asc'"));
}

TEST_CASE("a kernel named like a C function gets its tiling struct from a host header") {
  const Workspace workspace;
  const Outcome outcome = workspace.run_job(R"({"chip": "950PR", "blocks": 2,
    "kernel": {"source": "floor.asc", "entry": "floor", "tiling_header": "floor_tiling.h"},
    "args": [{"name": "x", "kind": "input", "dtype": "float", "shape": [64], "random": {"seed": 4, "min": -3, "max": 9}},
             {"name": "y", "kind": "output", "dtype": "float", "shape": [64]}, {"kind": "workspace", "bytes": 0},
             {"kind": "tiling", "struct": "FloorTiling", "fields": {"dims": [1, 1, 1, 64], "bounds": {"limit": 5}}}]})");
  REQUIRE(outcome.status == 0);
  std::vector<float> expected = workspace.values<float>("aivsim-out/x.npy", 64);
  for (float& value : expected) value = std::min(std::floor(value), 5.0F);
  CHECK(std::ranges::min(expected) < 0);
  CHECK(workspace.values<float>("aivsim-out/y.npy", 64) == expected);
}

TEST_CASE("a case file of msprof runs, given a source") {
  const Workspace workspace;
  workspace.write("x.bin", bytes_of(std::vector{1.5F, -1.5F, 8.0F}));
  workspace.write("cases/t.bin", bytes_of(std::vector{1, 1, 1, 3}) + bytes_of(std::vector{2.0F}));
  workspace.write("cases/c.json", R"({"kernel_name": "floor", "kernel_path": "floor.o", "blockdim": 3, "mode": "ca",
    "device_id": 0, "magic": "RT_DEV_BINARY_MAGIC_ELF_AIVEC", "test_cases": [{"case_name": "c", "param_desc": [
      {"param_type": "input", "type": "float32", "shape": [3], "data_path": "x.bin", "name": "x"},
      {"param_type": "output", "type": "float32", "shape": [3], "name": "y"},
      {"param_type": "workspace", "user_workspace_size": 4096},
      {"param_type": "tiling", "tiling_data_size": 20, "tiling_data_path": "t.bin"}]}]})");
  CHECK(workspace.run("aivsim run cases/c.json --chip 910B1").refused("--source"));
  const Outcome outcome = workspace.run(
      "aivsim run cases/c.json --chip 910B1 --source floor.asc --set kernel.tiling_header=floor_tiling.h --json");
  REQUIRE(outcome.status == 0);
  CHECK(outcome.json()["launches"][0]["blocks"] == 3);
  CHECK(workspace.values<float>("aivsim-out/y.npy", 3) == std::vector{1.0F, -2.0F, 2.0F});
}

TEST_CASE("jobs run an ATVOSS graph and an AI CPU operator from sources that also have a main") {
  const Workspace workspace;
  std::filesystem::copy("docs/examples", workspace.path("examples"), std::filesystem::copy_options::recursive);
  const Outcome graph = workspace.run_job(R"({"chip": "950PR",
    "kernel": {"source": "examples/atvoss_hypot.asc", "entry": "scaled_hypot", "flags": ["-O0"]},
    "args": [{"name": "a", "kind": "input", "dtype": "float", "shape": [70001], "fill": 3},
             {"name": "b", "kind": "input", "dtype": "float", "shape": [70001], "fill": 4},
             {"name": "y", "kind": "output", "dtype": "float", "shape": [70001], "expect": {"fill": 10}},
             {"kind": "tiling", "struct": "EleBaseTilingData", "atvoss": true}, {"kind": "scalar", "value": 2}]})");
  CHECK((graph.status == 0 && graph.says("values match")));
  const Outcome cpu = workspace.run_job(R"({"chip": "950PR",
    "kernel": {"source": "examples/aicpu_scale.cpp", "operator": "Scale", "attributes": {"factor": 0.5}, "flags": ["-O0"]},
    "args": [{"name": "x", "kind": "input", "dtype": "float", "shape": [5000], "fill": 3},
             {"name": "y", "kind": "output", "dtype": "float", "shape": [5000], "expect": {"fill": 1.5}}]})");
  CHECK((cpu.status == 0 && cpu.says("values match")));
}

TEST_CASE("the tutorial works as written") {
  int commands = 0;
  follow_page("docs/tutorial.md", Workspace(), [&](const std::string&) { ++commands; });
  CHECK(commands >= 5);
}

TEST_CASE("the advice alone takes a naive kernel to the memory roof, and each gain is within 20% of its promise") {
  const Workspace workspace;
  std::vector<nlohmann::json> launches;
  follow_page("docs/tuning.md", workspace, [&](const std::string& command) {
    if (!command.starts_with("aivsim run")) return;
    launches.push_back(nlohmann::json::parse(workspace.read("aivsim-out/report.json")).at("launches").at(0));
  });
  REQUIRE(launches.size() >= 4);
  for (size_t step = 1; step < launches.size(); ++step) {
    const nlohmann::json& advice = launches[step - 1].at("advice").at(0);
    const double gained = launches[step - 1].at("cycles").get<double>() - launches[step].at("cycles").get<double>();
    INFO(advice.dump() << " gave " << gained);
    CHECK(std::abs(advice.at("gain_cycles").get<double>() - gained) <= 0.2 * gained);
  }

  const nlohmann::json& lines = launches.front().at("lines");
  const auto root = std::find_if(lines.begin(), lines.end(),
                                 [](const nlohmann::json& line) { return line.at("instruction") == "sqrt"; });
  REQUIRE(root != lines.end());
  CHECK(root->at("text") == "    Sqrt(c, c, t.tile);");

  // Both inputs come from HBM, and the output stays in L2.
  const config::Chip chip = config::load_chip("910B1");
  const double roof = 2 * 6291456 * sizeof(float) / chip.memory.hbm_read_gb_per_s * chip.clock_mhz / 1e3;
  CHECK(launches.front().at("cycles").get<double>() > 10 * roof);
  CHECK(launches.back().at("cycles").get<double>() <= 1.1 * roof);
  CHECK(std::abs(launches.back().at("roof_cycles").get<double>() - roof) < 1);
}

}  // namespace
}  // namespace aivsim::test
