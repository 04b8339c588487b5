// Devices, streams, events and errors.
#include <atomic>
#include <string>
#include <utility>

#include "isa/acl/host_state.h"
#include "isa/acl/launch.h"
#include "isa/core/element_type.h"

namespace aivsim::acl {
namespace {

thread_local aclError last_error = ACL_SUCCESS;

// Not a string, whose destructor would run before those of a program's static objects, which may still call ACL.
thread_local char last_message[256];

template <typename T>
aclError give(T* result, T value) {
  if (result == nullptr) return fail(ACL_ERROR_INVALID_PARAM, "the pointer for the result is null");
  *result = value;
  return ACL_SUCCESS;
}

// Contexts, streams and events have no state, since nothing is ever pending. Their handles need only differ.
aclError give_handle(void** handle) {
  static std::atomic<uintptr_t> handles = 0;
  return give(handle, reinterpret_cast<void*>(++handles));
}

aclError check_handle(const void* handle) {
  return handle != nullptr ? ACL_SUCCESS : fail(ACL_ERROR_INVALID_PARAM, "the handle is null");
}

// Any number names the one device, as programs often pick a board that is free on their own machine.
aclError check_device(int32_t device) {
  return device >= 0 ? ACL_SUCCESS : fail(ACL_ERROR_RT_INVALID_DEVICEID, "a device's number cannot be negative");
}

}  // namespace

std::unique_lock<std::recursive_mutex> take_turn() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

aclError fail(aclError error, std::string_view message) {
  last_message[message.copy(last_message, sizeof last_message - 1)] = '\0';
  return last_error = error;
}

}  // namespace aivsim::acl

using namespace aivsim;
using namespace aivsim::acl;

// The device lives as long as the program, so that one report holds all its launches.
aclError aclInit(const char* /*config_path*/) { return ACL_SUCCESS; }
aclError aclFinalize() { return ACL_SUCCESS; }

const char* aclGetRecentErrMsg() { return last_message[0] != '\0' ? last_message : nullptr; }
aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return std::exchange(last_error, ACL_SUCCESS); }

aclError aclrtSetDevice(int32_t device) { return check_device(device); }
aclError aclrtResetDevice(int32_t device) { return check_device(device); }
aclError aclrtGetDevice(int32_t* device) { return give(device, 0); }
aclError aclrtGetDeviceCount(uint32_t* count) { return give(count, 1U); }
aclError aclrtGetRunMode(aclrtRunMode* mode) { return give(mode, ACL_HOST); }

aclError aclrtGetDeviceInfo(uint32_t /*device*/, aclrtDevAttr attribute, int64_t* value) {
  const auto turn = take_turn();
  switch (attribute) {
    case ACL_DEV_ATTR_AICPU_CORE_NUM: return give<int64_t>(value, isa::platform().cpus);
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return give<int64_t>(value, isa::platform().cores);
  }
  return fail(ACL_ERROR_INVALID_PARAM, "aclrtGetDeviceInfo does not know this attribute");
}

const char* aclrtGetSocName() {
  const auto turn = take_turn();
  static auto* const name = new std::string;
  if (const std::string current = std::string("Ascend") + isa::platform().chip; *name != current) *name = current;
  return name->c_str();
}

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  const aclError error = check_device(device);
  return error != ACL_SUCCESS ? error : give_handle(context);
}
aclError aclrtDestroyContext(aclrtContext context) { return check_handle(context); }
aclError aclrtSetCurrentContext(aclrtContext context) { return check_handle(context); }
aclError aclrtCreateStream(aclrtStream* stream) { return give_handle(stream); }
aclError aclrtDestroyStream(aclrtStream stream) { return check_handle(stream); }
aclError aclrtCreateEvent(aclrtEvent* event) { return give_handle(event); }
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flag*/) { return give_handle(event); }
aclError aclrtDestroyEvent(aclrtEvent event) { return check_handle(event); }
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream /*stream*/) { return check_handle(event); }
aclError aclrtStreamWaitEvent(aclrtStream /*stream*/, aclrtEvent event) { return check_handle(event); }

aclError aclrtSynchronizeDevice() {
  if (!take_launch_failure()) return ACL_SUCCESS;
  return fail(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "a kernel was stopped; aivsim's findings say why");
}
aclError aclrtSynchronizeStream(aclrtStream /*stream*/) { return aclrtSynchronizeDevice(); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream /*stream*/, int32_t /*milliseconds*/) {
  return aclrtSynchronizeDevice();
}
aclError aclrtSynchronizeEvent(aclrtEvent /*event*/) { return aclrtSynchronizeDevice(); }

float aclFloat16ToFloat(aclFloat16 value) { return isa::from_bits<isa::Float16>(value); }
aclFloat16 aclFloatToFloat16(float value) { return isa::to_bits(isa::Float16(value)); }
