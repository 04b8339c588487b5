#include <random>
#include <utility>

#include "cpu_element_types.h"
#include "isa/core/cpu_operator.h"
#include "kernel_checks.h"
#include "kernels/neg_aicpu/neg_aicpu.h"
#include "node_def_builder.h"
#include "securec.h"
#include "tests/support/bench.h"
#include "tests/support/example.h"
#include "utils/bcast.h"

using namespace aicpu;
using aivsim::isa::ElementType;
using aivsim::test::Bench;

namespace {

// Runs whatever the test has put here.
std::function<uint32_t(CpuKernelContext&)> body;

struct Probe : CpuKernel {
  uint32_t Compute(CpuKernelContext& context) override { return body(context); }
};
const char* const kProbe = "Probe";
REGISTER_CPU_KERNEL(kProbe, Probe);

uint32_t run(NodeDef& node) {
  CpuKernelContext context(DEVICE);
  context.Init(&node);
  return CpuKernelRegister::Instance().RunCpuKernel(context);
}

using Shards = std::vector<std::pair<int64_t, int64_t>>;

Shards shards_of(int64_t total, int64_t least) {
  Shards shards;
  body = [&](CpuKernelContext& context) {
    return CpuKernelUtils::ParallelFor(context, total, least,
                                       [&](int64_t begin, int64_t end) { shards.emplace_back(begin, end); });
  };
  NodeDef node;
  node.SetOpType(kProbe);
  REQUIRE(run(node) == KERNEL_STATUS_OK);
  return shards;
}

}  // namespace

TEST_CASE("ParallelFor cuts its range by the device's rule") {
  const Bench bench("950PR", {{"cpus.count", "13"}});
  const Shards shards = shards_of(118, 2);
  REQUIRE(shards.size() == 24);
  CHECK(shards.front() == std::pair<int64_t, int64_t>(0, 5));
  CHECK(shards.back() == std::pair<int64_t, int64_t>(115, 118));
  CHECK(shards_of(118, 1000) == Shards{{0, 118}});
  CHECK(shards_of(3, 0) == Shards{{0, 1}, {1, 2}, {2, 3}});
  CHECK(shards_of(0, 1).empty());
  CHECK(shards_of(-5, 1).empty());
}

TEST_CASE("Shards cover the range once, with at most two for each CPU") {
  const Bench bench(GENERATE("910B1", "950PR"));
  std::mt19937 random(7);
  for (int trial = 0; trial < 50; ++trial) {
    const auto total = static_cast<int64_t>(1 + random() % 5000);
    const Shards shards = shards_of(total, static_cast<int64_t>(random() % 300));
    CHECK(shards.size() <= 2 * bench.chip().cpus.count);
    int64_t next = 0;
    for (const auto& [begin, end] : shards) {
      REQUIRE(std::exchange(next, end) == begin);
      REQUIRE(begin < end);
    }
    CHECK(next == total);
  }
}

TEST_CASE("NormalCheck wants enough inputs, exactly its outputs, their data and its attributes") {
  float data = 0;
  NodeDef node;
  NodeDefBuilder(&node, "n", kProbe)
      .Input({"x", DT_FLOAT, {1}, &data})
      .Input({"empty", DT_FLOAT, {2, 0}, nullptr})
      .Input({"missing", DT_FLOAT, {2}, nullptr})
      .Output({"y", DT_FLOAT, {}, &data})
      .Attr("axis", 3);
  CpuKernelContext context(HOST);
  REQUIRE(context.Init(&node) == KERNEL_STATUS_OK);
  CHECK(NormalCheck(context, 2, 1, {"axis"}) == KERNEL_STATUS_OK);
  CHECK(NormalCheck(context, kDynamicInput, kDynamicOutput) == KERNEL_STATUS_OK);
  CHECK(NormalCheck(context, 3, 1) == KERNEL_STATUS_PARAM_INVALID);
  CHECK(NormalCheck(context, 4, 1) == KERNEL_STATUS_PARAM_INVALID);
  CHECK(NormalCheck(context, 1, 0) == KERNEL_STATUS_PARAM_INVALID);
  CHECK(NormalCheck(context, 1, 1, {"other"}) == KERNEL_STATUS_PARAM_INVALID);
  CHECK(context.GetAttr("axis")->GetInt() == 3);
  CHECK(context.Input(3) == nullptr);
  CHECK(context.Output(0)->GetDataSize() == sizeof(float));
}

TEST_CASE("A shape that is negative or overflows has no size") {
  Tensor tensor;
  for (const std::vector<int64_t>& extents : {std::vector<int64_t>{3, -1}, {INT64_MAX, 2}}) {
    tensor.GetTensorShape()->SetDimSizes(extents);
    CHECK(tensor.NumElements() == -1);
    CHECK(tensor.CalcDataSizeByShape() == -1);
  }
}

TEST_CASE("Each element type has the size of the AI CPU's type for it") {
  for (size_t i = 0; i < aivsim::isa::kElementTypeCount; ++i) {
    const auto type = static_cast<ElementType>(i);
    CHECK(GetSizeByDataType(aivsim::aicpu::data_type(type)) == static_cast<int>(bits(type) + 7) / 8);
  }
}

TEST_CASE("Bcast finds the elements that NumPy's rule pairs") {
  std::mt19937 random(11);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<int64_t> x, y;
    for (int i = 0; i < 4; ++i) {
      const auto extent = static_cast<int64_t>(1 + random() % 3);
      x.push_back(random() % 2 == 0 ? 1 : extent);
      y.push_back(random() % 2 == 0 ? 1 : extent);
    }
    std::vector<int64_t> from_x{0}, from_y{0};
    for (size_t i = 0; i < 4; ++i) {
      for (const auto& [indices, extent] : {std::pair(&from_x, x[i]), std::pair(&from_y, y[i])}) {
        for (const int64_t outer : std::exchange(*indices, {})) {
          for (int64_t j = 0; j < std::max(x[i], y[i]); ++j) indices->push_back(outer * extent + j % extent);
        }
      }
    }
    if (y.front() == 1) y.erase(y.begin());
    std::vector<int64_t> x_indices, y_indices;
    Bcast(x, y).BCastIndexes(x_indices, y_indices);
    REQUIRE(x_indices == from_x);
    REQUIRE(y_indices == from_y);
  }
  CHECK_FALSE(Bcast({2, 3}, {2}).IsValid());
  CHECK(Bcast({2, 3, 4, 5}, {4, 5}).ResultShape() == std::vector<int64_t>{6, 20});
}

TEST_CASE("memcpy_s refuses to overflow or overlap") {
  char text[] = "abcdef";
  CHECK(memcpy_s(text, 2, text + 3, 3) == ERANGE);
  CHECK(memcpy_s(text, 6, text + 1, 3) == ERANGE);
  CHECK(memcpy_s(text, 3, text + 3, 3) == EOK);
  CHECK(std::string(text) == "defdef");
}

TEST_CASE("An operator called by name gets its tensors and attributes, and its failure is a finding") {
  const Bench bench("950PR");
  int32_t x[] = {1, 2, 3}, y[3] = {};
  aivsim::isa::CpuCall call{kProbe,
                            {{"x", ElementType::int32, {3}, x}},
                            {{"y", ElementType::int32, {3}, y}},
                            {{"scale", int64_t{10}}, {"as", std::string("float16")}}};
  body = [](CpuKernelContext& context) {
    if (context.GetAttr("as")->GetDataType() != DT_FLOAT16) return KERNEL_STATUS_PARAM_INVALID;
    for (int64_t i = 0; i < context.Input(0)->NumElements(); ++i) {
      static_cast<int32_t*>(context.Output(0)->GetData())[i] =
          static_cast<int32_t*>(context.Input(0)->GetData())[i] *
          static_cast<int32_t>(context.GetAttr("scale")->GetFloat());
    }
    return KERNEL_STATUS_OK;
  };
  CHECK(run_cpu_operator(call));
  CHECK(std::vector(y, y + 3) == std::vector{10, 20, 30});
  CHECK(bench.finding_kinds().empty());

  call.attributes[1].value = std::string("int8");
  CHECK_FALSE(run_cpu_operator(call));
  CHECK(bench.finding_kinds() == "error trap");
  CHECK(bench.finding_text().find("KERNEL_STATUS_PARAM_INVALID") != std::string::npos);

  call.name = "Absent";
  CHECK_THROWS_AS(run_cpu_operator(call), std::invalid_argument);
}

TEST_CASE("neg_aicpu flips signs, wraps the lowest integer, and takes time that grows with its work") {
  Bench bench(GENERATE("910B1", "950PR"));
  const aivsim::kernels::Kernel& kernel = aivsim::kernels::kNegAicpu;
  int32_t* integers = bench.global<int32_t>({INT32_MIN, -1, 0, INT32_MAX});
  kernel.launch({ElementType::int32, {2, 2}}, integers, integers);
  CHECK(std::vector(integers, integers + 4) == std::vector{INT32_MIN, 1, 0, -INT32_MAX});
  const auto few = bench.cycles();

  std::vector<uint16_t> halves(1 << 16), flipped;
  for (size_t i = 0; i < halves.size(); ++i) flipped.push_back((halves[i] = i) ^ 0x8000);
  uint16_t* data = bench.global(halves);
  kernel.launch({ElementType::float16, {1 << 16}}, data, data);
  CHECK(std::equal(flipped.begin(), flipped.end(), data));
  CHECK(bench.cycles() > few);
  CHECK(bench.finding_kinds().empty());
  CHECK_THROWS_AS(kernel.launch({.type = ElementType::int32, .shape = {4}, .blocks = 2}, data, data),
                  std::invalid_argument);
}

TEST_CASE("The manual's operator runs") { CHECK(aivsim::test::example_runs_clean("aicpu_scale.cpp", "950PR")); }
