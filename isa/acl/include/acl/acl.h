// The ACL runtime calls that host code makes around its kernels. There is one device, and every call has finished when
// it returns. Host files that the user's own compiler builds include this too, so it keeps to C++11.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/core/origin.h"

using aclError = int;
using aclFloat16 = uint16_t;
using aclrtContext = void*;
using aclrtStream = void*;
using aclrtEvent = void*;

constexpr aclError ACL_SUCCESS = 0;
constexpr aclError ACL_ERROR_NONE = 0;
constexpr aclError ACL_ERROR_INVALID_PARAM = 100000;
constexpr aclError ACL_ERROR_BAD_ALLOC = 200000;
constexpr aclError ACL_ERROR_RT_INVALID_DEVICEID = 107001;
constexpr aclError ACL_ERROR_RT_VECTOR_CORE_EXCEPTION = 507035;

#define ACL_EVENT_SYNC 0x1U
#define ACL_EVENT_TIME_LINE 0x8U

enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY };
enum aclrtMemcpyKind {
  ACL_MEMCPY_HOST_TO_HOST,
  ACL_MEMCPY_HOST_TO_DEVICE,
  ACL_MEMCPY_DEVICE_TO_HOST,
  ACL_MEMCPY_DEVICE_TO_DEVICE,
  ACL_MEMCPY_DEFAULT,
};
enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL };
enum aclrtDevAttr { ACL_DEV_ATTR_AICPU_CORE_NUM = 1, ACL_DEV_ATTR_VECTOR_CORE_NUM = 201 };

aclError aclInit(const char* config_path);
aclError aclFinalize();
// Null if no call has failed.
const char* aclGetRecentErrMsg();
aclError aclrtGetLastError(aclrtLastErrLevel level);

aclError aclrtSetDevice(int32_t device);
aclError aclrtResetDevice(int32_t device);
aclError aclrtGetDevice(int32_t* device);
aclError aclrtGetDeviceCount(uint32_t* count);
aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value);
aclError aclrtGetRunMode(aclrtRunMode* mode);
const char* aclrtGetSocName();

aclError aclrtCreateContext(aclrtContext* context, int32_t device);
aclError aclrtDestroyContext(aclrtContext context);
aclError aclrtSetCurrentContext(aclrtContext context);
aclError aclrtCreateStream(aclrtStream* stream);
aclError aclrtDestroyStream(aclrtStream stream);
aclError aclrtCreateEvent(aclrtEvent* event);
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag);
aclError aclrtDestroyEvent(aclrtEvent event);
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);

// These fail if a launch has been cut short since the last of them.
aclError aclrtSynchronizeDevice();
aclError aclrtSynchronizeStream(aclrtStream stream);
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t milliseconds);
aclError aclrtSynchronizeEvent(aclrtEvent event);

aclError aclrtMalloc(void** pointer, size_t size, aclrtMemMallocPolicy policy,
                     aivsim::isa::Site site = aivsim::isa::Site::here());
aclError aclrtMallocHost(void** pointer, size_t size);
// These two take no site, because programs use them as deleters.
aclError aclrtFree(void* pointer);
aclError aclrtFreeHost(void* pointer);

aclError aclrtMemcpy(void* dst, size_t dst_size, const void* src, size_t size, aclrtMemcpyKind kind,
                     aivsim::isa::Site site = aivsim::isa::Site::here());
aclError aclrtMemcpyAsync(void* dst, size_t dst_size, const void* src, size_t size, aclrtMemcpyKind kind,
                          aclrtStream stream, aivsim::isa::Site site = aivsim::isa::Site::here());
aclError aclrtMemset(void* dst, size_t dst_size, int32_t value, size_t size,
                     aivsim::isa::Site site = aivsim::isa::Site::here());
aclError aclrtMemsetAsync(void* dst, size_t dst_size, int32_t value, size_t size, aclrtStream stream,
                          aivsim::isa::Site site = aivsim::isa::Site::here());

float aclFloat16ToFloat(aclFloat16 value);
aclFloat16 aclFloatToFloat16(float value);
