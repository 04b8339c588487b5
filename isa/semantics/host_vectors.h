// Run-time choice of the host's vector width. A loop is written once, in plain C++, and compiled for each width.
#pragma once

#include <cstddef>
#include <cstdint>

namespace aivsim::semantics {

enum class HostVectors : uint8_t { portable, avx2, avx512 };

// The widest that this processor has. Tests lower it to compare the versions.
extern HostVectors host_vectors;

template <typename T>
T load_lane(const void* lanes, size_t i) {
  T value;
  __builtin_memcpy(&value, static_cast<const char*>(lanes) + i * sizeof(T), sizeof(T));
  return value;
}

template <typename T>
void store_lane(void* lanes, size_t i, T value) {
  __builtin_memcpy(static_cast<char*>(lanes) + i * sizeof(T), &value, sizeof(T));
}

inline void* advance(void* pointer, size_t bytes) { return static_cast<char*>(pointer) + bytes; }
inline const void* advance(const void* pointer, size_t bytes) { return static_cast<const char*>(pointer) + bytes; }

// Before a loop whose destination is either one of its sources or apart from them.
#ifdef __clang__
#define AIVSIM_LANES_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed"
#else
#define AIVSIM_LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

#ifdef __x86_64__
#define AIVSIM_FOR_AVX2 gnu::target("avx2,fma,f16c")
#define AIVSIM_FOR_AVX512 gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma,f16c")
#else
#define AIVSIM_FOR_AVX2
#define AIVSIM_FOR_AVX512
#endif

struct Loop {
  using Body = void (*)(void* dst, const void* a, const void* b, const void* c, size_t lanes);

  Body versions[3] = {};

  explicit operator bool() const { return versions[0] != nullptr; }
  void operator()(void* dst, const void* a, const void* b, const void* c, size_t lanes) const {
    versions[static_cast<int>(host_vectors)](dst, a, b, c, lanes);
  }
  void operator()(void* dst, const void* a, size_t lanes) const { (*this)(dst, a, nullptr, nullptr, lanes); }
};

template <Loop::Body body>
[[gnu::flatten]] void portable_version(void* dst, const void* a, const void* b, const void* c, size_t lanes) {
  body(dst, a, b, c, lanes);
}

template <Loop::Body body>
[[gnu::flatten, AIVSIM_FOR_AVX2]] void avx2_version(void* dst, const void* a, const void* b, const void* c,
                                                    size_t lanes) {
  body(dst, a, b, c, lanes);
}

template <Loop::Body body>
[[gnu::flatten, AIVSIM_FOR_AVX512]] void avx512_version(void* dst, const void* a, const void* b, const void* c,
                                                        size_t lanes) {
  body(dst, a, b, c, lanes);
}

template <Loop::Body body>
inline constexpr Loop kVectorised{{portable_version<body>, avx2_version<body>, avx512_version<body>}};

template <auto rule>
struct EachLane;

// The loop of a function of one to three lanes.
template <typename Result, typename... Sources, Result (*rule)(Sources...)>
struct EachLane<rule> {
  template <typename A, typename B = void, typename C = void>
  [[gnu::always_inline]] static Result lane(const void* a, const void* b, const void* c, size_t i) {
    if constexpr (sizeof...(Sources) == 1) {
      return rule(load_lane<A>(a, i));
    } else if constexpr (sizeof...(Sources) == 2) {
      return rule(load_lane<A>(a, i), load_lane<B>(b, i));
    } else {
      return rule(load_lane<A>(a, i), load_lane<B>(b, i), load_lane<C>(c, i));
    }
  }

  [[gnu::always_inline]] static inline void run(void* dst, const void* a, const void* b, const void* c, size_t lanes) {
    AIVSIM_LANES_ARE_INDEPENDENT
    for (size_t i = 0; i < lanes; ++i) store_lane(dst, i, lane<Sources...>(a, b, c, i));
  }
};

template <auto rule>
inline constexpr Loop kEachLane = kVectorised<EachLane<rule>::run>;

}  // namespace aivsim::semantics
