#pragma once

#include <functional>

#include "sim/config/json_file.h"
#include "sim/runtime/session.h"

namespace aivsim::jobs {

// Called after the launch and the comparison of values, before the results are written.
using BeforeFinish = std::function<void(runtime::Session& session)>;

// The part of a job that depends on the kind of kernel. It may be run many times.
using Work = std::function<report::Report(const runtime::SessionOptions& options, const BeforeFinish& before_finish)>;

// Each validates its own keys, and throws config::InputError.
Work read_builtin_work(const config::JsonValue& job, const config::Chip& chip);
Work read_user_work(const config::JsonValue& job, const config::Chip& chip);
Work read_msprof_work(const config::JsonValue& job, const config::Chip& chip);

inline constexpr int64_t kMaxBlocks = 65535;

}  // namespace aivsim::jobs
