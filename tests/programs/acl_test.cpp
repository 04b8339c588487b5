#include "acl/acl.h"

#include "isa/core/diagnostics.h"
#include "tests/support/bench.h"
#include "tikicpulib.h"

namespace aivsim::test {
namespace {

TEST_CASE("a host copy that would overrun is refused with a finding, and changes nothing") {
  Bench bench("910B1");
  char* device = nullptr;
  REQUIRE(aclrtMalloc(reinterpret_cast<void**>(&device), 8, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS);
  REQUIRE(aclrtMemset(device, 8, 'a', 8) == ACL_SUCCESS);
  REQUIRE(aclrtMemcpy(device + 4, 4, "bbbb", 4, ACL_MEMCPY_HOST_TO_DEVICE) == ACL_SUCCESS);
  REQUIRE(bench.findings().empty());

  char host[16] = {};
  aclError error = ACL_SUCCESS;
  SECTION("the stated size") { error = aclrtMemcpy(device, 4, host, 5, ACL_MEMCPY_HOST_TO_DEVICE); }
  SECTION("the destination") { error = aclrtMemset(device + 4, 5, 0, 5); }
  SECTION("the source") { error = aclrtMemcpy(host, 16, device, 9, ACL_MEMCPY_DEVICE_TO_HOST); }
  CHECK(error == ACL_ERROR_INVALID_PARAM);
  CHECK(aclrtGetLastError(ACL_RT_THREAD_LEVEL) == ACL_ERROR_INVALID_PARAM);
  CHECK(bench.finding_kinds() == "error bounds");
  CHECK(std::string(device, 8) == "aaaabbbb");
  CHECK(aclrtFree(device) == ACL_SUCCESS);
  CHECK(aclrtFree(device) == ACL_ERROR_INVALID_PARAM);
}

TEST_CASE("memory from aclrtMalloc is uninitialised until the host copies to it or sets it") {
  Bench bench("910B1");
  void *x = nullptr, *y = nullptr;
  char host[64] = {};
  aclrtMalloc(&x, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&y, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST);
  std::string expected;
  SECTION("copied") { aclrtMemcpy(x, sizeof host, host, sizeof host, ACL_MEMCPY_HOST_TO_DEVICE); }
  SECTION("set") { aclrtMemset(x, sizeof host, 0, sizeof host); }
  SECTION("forgotten") { expected = "error uninitialized"; }
  bench.run([&] {
    issue(isa::Copy{.src = reinterpret_cast<uintptr_t>(x), .burst_bytes = sizeof host}, {});
    pipe_barrier(PIPE_ALL);
    issue(
        isa::Copy{
            .direction = isa::CopyDirection::store, .dst = reinterpret_cast<uintptr_t>(y), .burst_bytes = sizeof host},
        {});
  });
  aclrtMemcpy(host, sizeof host, y, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST);
  CHECK(bench.finding_kinds() == expected);
  aclrtFree(x);
  aclrtFree(y);
}

TEST_CASE("an allocation that the host cannot make is an error code") {
  Bench bench("910B1");
  void* pointer = nullptr;
  CHECK(aclrtMalloc(&pointer, size_t{1} << 62, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_BAD_ALLOC);
  CHECK(aclrtMalloc(&pointer, 0, ACL_MEM_MALLOC_HUGE_FIRST) == ACL_ERROR_INVALID_PARAM);
}

TEST_CASE("a unit test's launch gets its tiling key, and one that is stopped fails the next synchronisation") {
  Bench bench("950PR");
  uint64_t sum = 0;
  const auto kernel = [&](bool stop) {
    sum += isa::block_context().tiling_key;
    if (stop) isa::stop(isa::FindingKind::trap, {}, "stopped");
  };
  ICPU_SET_TILING_KEY(101);
  ICPU_RUN_KF(kernel, 3, false);
  CHECK(sum == 303);
  CHECK(aclrtSynchronizeDevice() == ACL_SUCCESS);
  ICPU_RUN_KF(kernel, 1, true);
  CHECK(aclrtSynchronizeDevice() == ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  CHECK(aclrtSynchronizeDevice() == ACL_SUCCESS);
}

TEST_CASE("the device's description is the chip's") {
  Bench bench("910B4");
  int64_t cores = 0;
  CHECK(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores) == ACL_SUCCESS);
  CHECK(cores == bench.chip().cores);
  CHECK(std::string(aclrtGetSocName()) == "Ascend910B4");
  CHECK(aclFloatToFloat16(-2.0F) == 0xC000);
  CHECK(aclFloat16ToFloat(0x3E00) == 1.5F);
}

}  // namespace
}  // namespace aivsim::test
