#pragma once

#include <string>
#include <string_view>

#include "sim/runtime/source_lexer.h"

namespace aivsim::runtime {

// Turns each `kernel<<<grid>>>(arguments)` of preprocessed C++ into a call of isa/acl/launch.h. Every token keeps its
// file, line and column. A launch that is not well formed stays as it is, so that the compiler points at it.
std::string rewrite_launches(std::string_view source, const std::vector<Token>& tokens);

}  // namespace aivsim::runtime
