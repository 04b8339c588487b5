// The dotted keys of --set and of sweeps. Letter case matters only in the names that the user chose: those of
// arguments, macros, attributes and fields.
#pragma once

#include <string>

#include "sim/config/json_file.h"

namespace aivsim::jobs {

bool same_key(const std::string& a, const std::string& b);

// A copy of the job with `value` at the key. An entry of `args` goes by its position, its name or else its kind.
config::JsonValue with_value(const config::JsonValue& job, const std::string& key, const config::JsonValue& value);

}  // namespace aivsim::jobs
