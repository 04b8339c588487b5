// An embedded machine beside a clock that never stops.
#include <aivsim/accelerator.h>
#include <isa/core/host.h>
#include <isa/core/issue.h>
#include <tlm_utils/simple_target_socket.h>

#include <iostream>

void launch_twice(uint32_t blocks, float* x, float* y);

namespace {

namespace isa = aivsim::isa;
using sc_core::SC_NS;
using sc_core::sc_time;

constexpr size_t kBytes = 4096;
int failures = 0, checks = 0;

void check(bool holds, const char* claim) {
  ++checks;
  if (holds) return;
  ++failures;
  std::cerr << "it is not true that " << claim << '\n';
}

template <typename Action>
bool throws(const Action& action) {
  try {
    action();
  } catch (const std::exception&) {
    return true;
  }
  return false;
}

class Platform : public sc_core::sc_module {
 public:
  SC_CTOR(Platform) {
    accelerator.socket.bind(memory_);
    memory_.register_b_transport(this, &Platform::transport);
    SC_THREAD(run);
  }

  // A cycle is a nanosecond, and a launch has 3000 more of them.
  aivsim::Accelerator accelerator{"accelerator",
                                  {.settings = {{"clock_mhz", "1000"},
                                                {"launch.base_us", "3"},
                                                {"launch.per_core_us", "0"},
                                                {"launch.cold_us", "0"}},
                                   .out = ""}};

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    (payload.is_read() ? read_ : written_) += payload.get_data_length();
    delay += latency_;
    payload.set_response_status(response_);
  }

  uint64_t cycles_of_launch() {
    launch_twice(1, x_, y_);
    return accelerator.cycles();
  }

  void run() {
    wait(5, sc_core::SC_US);
    const uint64_t near = cycles_of_launch();
    check(read_ == kBytes && written_ == kBytes, "the memory model sees each byte once");
    check(sc_core::sc_time_stamp() == sc_time(5000.0 + 1 + static_cast<double>(near) + 3000, SC_NS),
          "a launch starts in the next cycle, and holds its thread for its cycles and overhead");
    latency_ += sc_time(7, SC_NS);
    check(cycles_of_launch() == near + 2 * 7, "the load and the store each take the memory model's delay");

    const isa::Origin origin(isa::Site::here(), "wait_flag", isa::AutoSync::excluded);
    const isa::Sync never_set{isa::SyncKind::wait_flag, isa::Pipe::v, isa::Pipe::s};
    check(!isa::launch({"stuck", 2}, [&] { issue(never_set, origin); }), "a deadlock ends its launch");
    check(cycles_of_launch() == near + 2 * 7, "the next launch is unharmed");

    response_ = tlm::TLM_ADDRESS_ERROR_RESPONSE;
    check(throws([&] { cycles_of_launch(); }), "an error response is not ignored");
    sc_core::sc_stop();
  }

  sc_core::sc_clock clock_{"clock", 10, SC_NS};
  tlm_utils::simple_target_socket<Platform> memory_{"memory"};
  float* x_ = static_cast<float*>(isa::allocate_global(kBytes, "x"));
  float* y_ = static_cast<float*>(isa::allocate_global(kBytes, "y"));
  sc_time latency_{10, SC_NS};
  tlm::tlm_response_status response_ = tlm::TLM_OK_RESPONSE;
  size_t read_ = 0, written_ = 0;
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  Platform platform("platform");
  check(throws([] { isa::launch({"early"}, [] {}); }), "a launch outside a thread is refused");
  sc_core::sc_start();
  const aivsim::Accelerator::Result result = platform.accelerator.finish();
  check(!result.passed && result.text.find("deadlock") != std::string::npos, "the result tells of the deadlock");
  return failures == 0 && checks == 8 ? 0 : 1;
}
