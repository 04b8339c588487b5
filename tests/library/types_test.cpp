// Which element types each call takes on each chip, as the manual lists them.
#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "isa/ascendc/library/rescaling.h"
#include "tests/library/harness.h"

namespace aivsim::test {
namespace {

namespace library = ascendc::library;
using ascendc::Local;
using isa::ElementType;
using library::Reduction;

constexpr ElementType kTried[] = {ElementType::boolean, ElementType::int8,     ElementType::uint8,
                                  ElementType::int16,   ElementType::uint16,   ElementType::int32,
                                  ElementType::uint32,  ElementType::int64,    ElementType::uint64,
                                  ElementType::float16, ElementType::bfloat16, ElementType::float32};
constexpr uint32_t kCount = 64, kShape[] = {2, 32}, kColumn[] = {2, 1};
constexpr isa::Origin kOrigin{isa::Site::here(), "call", isa::AutoSync::excluded};

// `x` has the type that is being tried; `y` too, unless the call makes truth values.
using Call = void (*)(const Local& y, const Local& x);

template <const library::Function& Function, bool Truth = false>
void elementwise(const Local& y, const Local& x) {
  evaluate(Function, Truth ? y.as(ElementType::boolean) : y, {x, x, x}, {}, kCount, 1, kOrigin);
}

template <Reduction Kind>
void reduction(const Local& y, const Local& x) {
  for (const auto pattern : {AscendC::ReducePattern::AR, AscendC::ReducePattern::RA}) {
    reduce_matrix(Kind, pattern, y, x, kShape, true, false, {}, kOrigin);
  }
}

struct Entry {
  const char* names;
  std::vector<Call> calls;
};

std::vector<Entry> entries() {
  using namespace library;
  return {
      {"`Power`", {elementwise<kPower>}},
      {"`Hypot`", {elementwise<kHypot>}},
      {"`ReGlu`", {elementwise<kReGlu>}},
      {"`Rint`, `Fma`, `SinCos`, `IsInf`, `IsNan`",
       {elementwise<kRint>, elementwise<kFma>, elementwise<kSinOfSinCos>, elementwise<kCosOfSinCos>,
        elementwise<kIsInf, true>, elementwise<kIsNan, true>}},
      {"`IsFinite`", {elementwise<kIsFinite>, elementwise<kIsFinite, true>}},
      {"`Clamp`", {elementwise<kClamp>}},
      {"`Xor`", {elementwise<kXor>}},
      {"`BitwiseAnd`, `BitwiseOr`, `BitwiseXor`, `BitwiseNot`",
       {elementwise<kBitwiseAnd>, elementwise<kBitwiseOr>, elementwise<kBitwiseXor>, elementwise<kBitwiseNot>}},
      {"`Where`, `LogicalAnd(s)`, `LogicalOr(s)`, `LogicalXor`, `LogicalNot`",
       {elementwise<kWhere>, elementwise<kLogicalAnd, true>, elementwise<kLogicalOr, true>,
        elementwise<kLogicalXor, true>, elementwise<kLogicalNot, true>}},
      {"`ReduceSum`", {reduction<Reduction::sum>}},
      {"`ReduceMean`", {reduction<Reduction::mean>}},
      {"`ReduceMax`, `ReduceMin`", {reduction<Reduction::max>, reduction<Reduction::min>}},
      {"`ReduceAny`, `ReduceAll`", {reduction<Reduction::any>, reduction<Reduction::all>}},
      {"`Broadcast`", {[](const Local& y, const Local& x) { broadcast(y, x, 2, kShape, kColumn, {}, kOrigin); }}},
      {"`Arange`", {[](const Local& y, const Local&) { progression(y, 0, 0, kCount, kOrigin); }}},
      {"`RmsNorm`, `LayerNorm`, `Normalize`", {[](const Local& y, const Local& x) {
         Norm{Norm::Statistics::computed, {2, 32, 32}, 1, &x, &x}.run(y, x, {}, kOrigin);
       }}},
      {"`WelfordUpdate`, `DropOut`",
       {[](const Local& y, const Local& x) {
          const Local moments = y.as(ElementType::float32), earlier = x.as(ElementType::float32);
          update_moments({moments, moments[32]}, {earlier, earlier}, x, false, {1, 32, 32, 1}, {}, kOrigin);
        },
        [](const Local& y, const Local& x) {
          drop_out(0, y, x, x.as(ElementType::uint8), 1, {2, 32, 32}, {}, kOrigin);
        }}},
      {"`AscendQuant` (source)", {[](const Local& y, const Local& x) {
         quantize({}, y.as(ElementType::int8), x, 1, 0, 0, kCount, {}, kOrigin);
       }}},
      {"`AscendDequant` (result)", {[](const Local& y, const Local& x) {
         dequantize({}, y, x.as(ElementType::int32), 1, {2, 32, 32}, {}, kOrigin);
       }}},
      {"`AscendAntiQuant` (result)", {[](const Local& y, const Local& x) {
         Rescaling{Quantization::antiquantize, 1, {}, {2, 32}}.run(y, x.as(ElementType::int8), {}, kOrigin);
       }}},
      {"`Pad`, `UnPad`",
       {[](const Local& y, const Local& x) { pad_rows(y, x, {}, {2, 32, 32}, {}, kOrigin); },
        [](const Local& y, const Local& x) { unpad_rows(y, x, {}, {.srcHeight = 2, .srcWidth = 32}, kOrigin); }}},
      {"`Transpose` between NCHW and NHWC", {[](const Local& y, const Local& x) {
         move_channels(y, x, {1, 2, 4, 8, AscendC::TransposeType::TRANSPOSE_NCHW2NHWC}, {}, kOrigin);
       }}},
      {"`TransData`", {[](const Local& y, const Local& x) {
         change_format({AscendC::DataFormat::NCDHW, AscendC::DataFormat::NDC1HWC0}, y, x, {{1, 16, 1, 4, 4}}, {},
                       kOrigin);
       }}},
      {"`PhiloxRandom`", {[](const Local& y, const Local&) { philox(y, 7, {}, {}, {0, 1, kCount}, kOrigin); }}},
  };
}

// The types for which the call runs. It must refuse each of the others, and find no other fault.
std::string types_taken(const char* chip, Call call) {
  LibraryBench bench(chip);
  std::string names;
  for (const ElementType type : kTried) {
    const bool ran = bench.run([&] {
      Kernel kernel;
      const AscendC::LocalTensor<int32_t> x = kernel.buffer<int32_t>(2 * kCount),
                                          y = kernel.buffer<int32_t>(2 * kCount);
      AscendC::Duplicate(x, 0, 2 * kCount);
      AscendC::PipeBarrier<PIPE_V>();
      call(Local(y).as(type), Local(x).as(type));
    });
    if (ran) names += fmt::format("{}{}", names.empty() ? "" : ", ", name(type));
  }
  INFO(bench.finding_text());
  CHECK(std::ranges::all_of(bench.findings(),
                            [](const auto& found) { return found.kind == isa::FindingKind::unsupported; }));
  return names.empty() ? "-" : names;
}

TEST_CASE("Calls take the types that the manual lists, and refuse the rest") {
  std::ostringstream manual;
  manual << std::ifstream("docs/ascendc-library.md").rdbuf();
  for (const auto& [names, calls] : entries()) {
    for (const Call call : calls) {
      const std::string a2 = types_taken(kChips[0], call);
      const std::string row = fmt::format("| {} | {} | {} |", names, a2, types_taken(kChips[1], call));
      UNSCOPED_INFO("the table should have the row " << row);
      const bool listed = manual.str().find(row) != std::string::npos;
      CHECK(listed);
    }
  }
}

}  // namespace
}  // namespace aivsim::test
