// The tables of docs/ascendc.md are true: each call runs for the types that its row lists, and refuses every other.
#include <boost/algorithm/string.hpp>
#include <fstream>
#include <map>

#include "tests/ascendc/harness.h"

namespace aivsim::test {
namespace {

using isa::ElementType;
using Names = std::vector<std::string>;

// Each of the tensors has four repeats of zeros.
template <typename T>
struct Operands {
  static LocalTensor<T> at(uint32_t slot) { return {TPosition::VECCALC, 1024 * slot, 1024 / sizeof(T)}; }

  LocalTensor<T> d = at(0), e = at(1), a = at(2), b = at(3);
  LocalTensor<uint8_t> bits = at(4).template ReinterpretCast<uint8_t>();
  LocalTensor<uint32_t> offsets = at(5).template ReinterpretCast<uint32_t>();
  T s = 1;
  int n = 256 / sizeof(T);
  uint64_t kept = 0, rows[16] = {}, columns[16] = {};
};

// False if there is no such call.
template <typename T>
bool call(const std::string& name) {
  Duplicate(LocalTensor<int32_t>(TPosition::VECCALC, 0, 1536), 0, 1536);
  PipeBarrier<PIPE_ALL>();
  auto [d, e, a, b, bits, offsets, s, n, kept, rows, columns] = Operands<T>();
  for (int i = 0; i < 16; ++i) rows[i] = 32 * i, columns[i] = 2048 + 32 * i;
#define CALL(Name, ...) \
  if (name == #Name) return Name __VA_ARGS__, ResetMask(), true;
#define UNARY(Name) CALL(Name, (d, a, n))
#define BINARY(Name) CALL(Name, (d, a, b, n))
#define SCALAR(Name) CALL(Name, (d, a, s, n))
  // clang-format off
  UNARY(Abs) UNARY(Neg) UNARY(Not) UNARY(Relu) UNARY(Exp) UNARY(Ln) UNARY(Sqrt) UNARY(Rsqrt) UNARY(Reciprocal)
  BINARY(Add) BINARY(Sub) BINARY(Mul) BINARY(Div) BINARY(Max) BINARY(Min) BINARY(And) BINARY(Or) BINARY(AddRelu)
  BINARY(SubRelu) BINARY(MulAddDst) BINARY(FusedMulAdd) BINARY(Prelu) BINARY(AbsSub) BINARY(ExpSub)
  SCALAR(Adds) SCALAR(Subs) SCALAR(Muls) SCALAR(Divs) SCALAR(Maxs) SCALAR(Mins) SCALAR(Ands) SCALAR(Ors)
  SCALAR(LeakyRelu) SCALAR(Axpy) SCALAR(ShiftLeft) SCALAR(ShiftRight)
  BINARY(ReduceSum) BINARY(ReduceMax) BINARY(ReduceMin)
  CALL(ReduceRepeat, <ReduceType::MAX>(d, a, 8, 1, 1, 1, 8))
  CALL(ReduceDataBlock, <ReduceType::MAX>(d, a, 8, 1, 1, 1, 8))
  CALL(ReducePairElem, <ReduceType::SUM>(d, a, 8, 1, 1, 1, 8))
  CALL(Duplicate, (d, s, n))
  CALL(CreateVecIndex, (d, s, n))
  CALL(Truncate, <T, RoundMode::CAST_RINT>(d, a, n))
  CALL(Compare, (bits, a, b, CMPMODE::EQ, n))
  CALL(Compares, (bits, a, s, CMPMODE::EQ, n))
  CALL(Select, (d, bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, n))
  CALL(Copy, (d, a, 8, 1, {}))
  CALL(Brcb, (d, a, 1, {}))
  CALL(Gather, (d, a, offsets, 0, n))
  CALL(Gatherb, (d, a, offsets, 1, {}))
  CALL(Scatter, (d, a, offsets, 0, 1))
  CALL(GatherMask, (d, a, 1, false, 0, {1, 1, 8, 0}, kept))
  CALL(TransDataTo5HD, <T>(rows, columns, {}))
  CALL(Transpose, (d, a))
  CALL(Interleave, (d, e, a, b, n))
  CALL(DeInterleave, (d, e, a, b, n))
  CALL(Sign, (d, a, bits, n))
      // clang-format on
      return false;
}

// The manual's short names.
const std::vector<std::tuple<std::string, ElementType, bool (*)(const std::string&)>> kTypes{
    {"f16", ElementType::float16, call<half>},    {"bf16", ElementType::bfloat16, call<bfloat16_t>},
    {"f32", ElementType::float32, call<float>},   {"f64", ElementType::float64, nullptr},
    {"i4", ElementType::int4, nullptr},           {"i8", ElementType::int8, call<int8_t>},
    {"u8", ElementType::uint8, call<uint8_t>},    {"i16", ElementType::int16, call<int16_t>},
    {"u16", ElementType::uint16, call<uint16_t>}, {"i32", ElementType::int32, call<int32_t>},
    {"u32", ElementType::uint32, call<uint32_t>}, {"i64", ElementType::int64, call<int64_t>},
    {"u64", ElementType::uint64, call<uint64_t>}};

Names split(const std::string& text, const char* separators) {
  Names parts;
  boost::split(parts, text, boost::is_any_of(separators));
  std::erase(parts, "");
  return parts;
}

// The words of each cell of each row of the table that has this heading.
std::vector<std::vector<Names>> rows_under(const std::string& heading) {
  std::ifstream manual("docs/ascendc.md");
  std::string line;
  while (std::getline(manual, line) && line != heading) {
  }
  std::getline(manual, line);
  std::vector<std::vector<Names>> rows;
  while (std::getline(manual, line) && !line.empty()) {
    rows.emplace_back();
    for (const std::string& cell : split(line, "|")) rows.back().push_back(split(cell, " ,`-"));
  }
  return rows;
}

// Whether the kernel ran. Nothing but a refusal may stop it.
bool runs(Bench& bench, isa::Callback<> kernel) {
  const bool completed = bench.run(kernel);
  for (const events::Finding& finding : bench.findings()) {
    INFO(finding.message);
    REQUIRE(finding.kind == isa::FindingKind::unsupported);
  }
  return completed;
}

TEST_CASE("each call takes the types that the manual lists, and no others") {
  const int column = GENERATE(1, 2);
  StrictBench bench(column == 1 ? kA2 : k950);
  const auto rows = rows_under("| Calls | A2 | 950 |");
  REQUIRE(rows.size() > 20);
  for (const auto& row : rows) {
    for (const std::string& name : row[0]) {
      Names taken;
      for (const auto& entry : kTypes) {
        const auto function = std::get<2>(entry);
        bool known = true;
        if (function != nullptr && runs(bench, [&] { known = function(name); })) taken.push_back(std::get<0>(entry));
        REQUIRE(known);
      }
      INFO(name << " on the " << bench.chip().name << " takes: " << boost::join(taken, " "));
      CHECK(taken == row[column]);
    }
  }
}

TEST_CASE("Cast converts between the types that the manual lists, and no others") {
  const int column = GENERATE(1, 2);
  StrictBench bench(column == 1 ? kA2 : k950);
  std::map<std::string, Names> listed;
  for (const auto& row : rows_under("| From | To, on the A2 | To, on the 950 |")) listed[row[0][0]] = row[column];
  for (const auto& from : kTypes) {
    Names reached;
    for (const auto& to : kTypes) {
      const auto converts = [&](RoundMode mode) {
        return runs(bench, [&] {
          const ascendc::Local src{0, 256, 256, std::get<1>(from)}, dst{256, 256, 512, std::get<1>(to)};
          convert(dst, src, mode, ascendc::Level::counted(32), reg::origin(isa::Site::here(), "Cast"));
        });
      };
      if (converts(RoundMode::CAST_NONE) || converts(RoundMode::CAST_TRUNC)) reached.push_back(std::get<0>(to));
    }
    INFO(std::get<0>(from) << " on the " << bench.chip().name << " goes to: " << boost::join(reached, " "));
    CHECK(reached == listed[std::get<0>(from)]);
  }
}

}  // namespace
}  // namespace aivsim::test
