#pragma once

#include <cstdint>

// name, value, bytes (-1 if there is no fixed size)
#define AIVSIM_AICPU_TYPES(ROW) \
  ROW(DT_FLOAT, 0, 4)           \
  ROW(DT_FLOAT16, 1, 2)         \
  ROW(DT_INT8, 2, 1)            \
  ROW(DT_INT32, 3, 4)           \
  ROW(DT_UINT8, 4, 1)           \
  ROW(DT_INT16, 6, 2)           \
  ROW(DT_UINT16, 7, 2)          \
  ROW(DT_UINT32, 8, 4)          \
  ROW(DT_INT64, 9, 8)           \
  ROW(DT_UINT64, 10, 8)         \
  ROW(DT_DOUBLE, 11, 8)         \
  ROW(DT_BOOL, 12, 1)           \
  ROW(DT_STRING, 13, -1)        \
  ROW(DT_COMPLEX64, 16, 8)      \
  ROW(DT_COMPLEX128, 17, 16)    \
  ROW(DT_QINT8, 18, 1)          \
  ROW(DT_QINT16, 19, 2)         \
  ROW(DT_QINT32, 20, 4)         \
  ROW(DT_QUINT8, 21, 1)         \
  ROW(DT_QUINT16, 22, 2)        \
  ROW(DT_RESOURCE, 23, -1)      \
  ROW(DT_BFLOAT16, 27, 2)       \
  ROW(DT_UNDEFINED, 28, -1)     \
  ROW(DT_INT4, 29, 1)           \
  ROW(DT_UINT1, 30, 1)          \
  ROW(DT_COMPLEX32, 33, 4)      \
  ROW(DT_HIFLOAT8, 34, 1)       \
  ROW(DT_FLOAT8_E5M2, 35, 1)    \
  ROW(DT_FLOAT8_E4M3FN, 36, 1)  \
  ROW(DT_FLOAT8_E8M0, 37, 1)

namespace aicpu {

enum DataType : int {
#define AIVSIM_ENUMERATOR(name, value, size) name = (value),
  AIVSIM_AICPU_TYPES(AIVSIM_ENUMERATOR)
#undef AIVSIM_ENUMERATOR
};

int GetSizeByDataType(DataType type);

enum Format : int { FORMAT_NCHW, FORMAT_NHWC, FORMAT_ND, FORMAT_NC1HWC0, FORMAT_FRACTAL_Z };

// Both run on the simulated AI CPUs.
enum DeviceType { HOST, DEVICE };

}  // namespace aicpu
