// A SystemC platform with its own memory model and a host that launches a kernel.
#include <acl/acl.h>
#include <aivsim/accelerator.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>

using sc_core::SC_NS;
using sc_core::sc_time;

void launch_twice(uint32_t blocks, float* x, float* y);

// One channel of 64 GB/s that answers after 100 ns.
class Dram : public sc_core::sc_module {
 public:
  explicit Dram(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Dram::transport);
  }

  tlm_utils::simple_target_socket<Dram> socket{"socket"};
  uint64_t bytes = 0;

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    const sc_time now = sc_core::sc_time_stamp();
    free_at_ = std::max(free_at_, now + delay) + sc_time(payload.get_data_length() / 64.0, SC_NS);
    delay = free_at_ - now + sc_time(100, SC_NS);
    bytes += payload.get_data_length();
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  sc_time free_at_;
};

class Host : public sc_core::sc_module {
 public:
  SC_CTOR(Host) { SC_THREAD(run); }

  bool values_are_right = false;

 private:
  void run() {
    constexpr uint32_t kBlocks = 4;
    std::vector<float> values(kBlocks * 1024), results(values.size());
    std::iota(values.begin(), values.end(), 0.0F);
    const size_t size = values.size() * sizeof(float);
    void *x = nullptr, *y = nullptr;
    aclrtMalloc(&x, size, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc(&y, size, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(x, size, values.data(), size, ACL_MEMCPY_HOST_TO_DEVICE);

    wait(10, sc_core::SC_US);
    launch_twice(kBlocks, static_cast<float*>(x), static_cast<float*>(y));
    std::cout << "the launch returned at " << sc_core::sc_time_stamp() << '\n';

    aclrtMemcpy(results.data(), size, y, size, ACL_MEMCPY_DEVICE_TO_HOST);
    values_are_right = std::ranges::equal(values, results, {}, [](float value) { return 2 * value; });
  }
};

int sc_main(int /*argc*/, char** /*argv*/) {
  aivsim::Accelerator accelerator("accelerator", {.chip = "910B1"});
  Dram dram("dram");
  Host host("host");
  accelerator.socket.bind(dram.socket);
  sc_core::sc_start();

  const aivsim::Accelerator::Result result = accelerator.finish();
  std::cout << "the memory moved " << dram.bytes << " bytes\n" << result.text;
  return result.passed && host.values_are_right ? 0 : 1;
}
