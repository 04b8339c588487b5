// Names as people type them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "isa/core/element_type.h"

namespace aivsim::config {

// Equal but for letter case and surrounding white space.
bool same_name(std::string_view a, std::string_view b);

// The index of the name that `typed` is the same as.
std::optional<size_t> find_name(std::string_view typed, const std::vector<std::string>& names);

// The name that `typed` is most likely a slip for; empty if none is close.
std::string nearest_name(std::string_view typed, const std::vector<std::string>& names);

// "did you mean 'b'? Allowed: a, b, c", or "allowed: a, b, c".
std::string suggest(std::string_view typed, const std::vector<std::string>& names);

// In single quotes, shortened if long, with control characters escaped: safe to put in a message.
std::string in_quotes(std::string_view text);

// NumPy's names, bfloat16, and the usual other spellings: half, fp16, float, bf16, int32_t, DT_FLOAT16, torch.int8...
std::optional<isa::ElementType> find_element_type(std::string_view typed);

// One name for each type.
const std::vector<std::string>& element_type_names();

}  // namespace aivsim::config
