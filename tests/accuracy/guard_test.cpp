// A few published figures, about one for each mechanism. scripts/accuracy scores all of them.
#include "tests/accuracy/measure.h"
#include "tests/support/catch.h"

namespace aivsim::accuracy {
namespace {

double error(double predicted, double published) { return std::abs(predicted / published - 1); }

TEST_CASE("task times stay within 8% of the device's") {
  const auto [id, published_us] = GENERATE(table<std::string, double>({
      // cannmirror/asc-devkit, best practices: add_high_performance, data_copy, bank_conflict_nd2nz
      {"add8k_1core", 6909.6},
      {"add8k_db", 264.02},
      {"add8k_db_bypass", 187.68},
      {"load_4pass_quarters", 365.74},
      {"add_4", 247.665},
      {"read_2", 208.64},
      {"nd2nz_1", 141.691},
      // BobbyWeng/cannbot-ascendc-vs-pypto
      {"relu_b1", 1.94},
      {"mul_b32", 7.44},
      {"rowsum384_b1", 14.435},
      // shane-kshongmo/vTriton
      {"loop_vadd", 168.564},
  }));
  CAPTURE(id);
  CHECK(error(measure(find_case(id)).task_us, published_us) < 0.08);
}

TEST_CASE("vector busy times stay within 3% of the device's") {
  // The same sources. The first has bank conflicts between its sources, the second among the blocks that it writes.
  const auto [id, published_us] =
      GENERATE(table<std::string, double>({{"mul_b32", 1.9137}, {"nd2nz_stride144", 47.79}}));
  CAPTURE(id);
  CHECK(error(measure(find_case(id)).busy_us[index(isa::Pipe::v)], published_us) < 0.03);
}

TEST_CASE("vector functions stay within 8% of the vendor's simulator") {
  const auto [id, published_cycles] = GENERATE(table<std::string, double>({
      // wang-chonghao/VfSimulator, regression suite
      {"gelu_poly_i64_u1", 1502},
      {"vexp_longchain_i16_1x512", 95492},
      // hicann/cann-samples, simd_vf_story
      {"brc_mid_axis_2_vfloop_nb", 884},
      {"reduce_max_ar_baseline", 699},
  }));
  CAPTURE(id);
  CHECK(error(measure(find_case(id)).vector_cycles, published_cycles) < 0.08);
}

}  // namespace
}  // namespace aivsim::accuracy
