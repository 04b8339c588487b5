// Calling an AI CPU operator by name, without its dialect's headers. The AI CPU dialect defines the function.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "isa/core/element_type.h"

namespace aivsim::isa {

struct CpuTensor {
  std::string name;
  ElementType type = ElementType::float32;
  std::vector<int64_t> shape;
  void* data = nullptr;
};

// A whole number also serves as a real one, and a type's name ("float16") as that type.
struct CpuAttribute {
  std::string name;
  std::variant<bool, int64_t, double, std::string, std::vector<int64_t>, std::vector<double>> value;
};

struct CpuCall {
  std::string name;  // as it was registered, by a library that is loaded
  std::vector<CpuTensor> inputs, outputs;
  std::vector<CpuAttribute> attributes;
};

// One launch. A status other than OK is a `trap` finding, and the result is then false. Throws std::invalid_argument,
// naming the registered operators, if there is none of this name.
bool run_cpu_operator(const CpuCall& call);

}  // namespace aivsim::isa
