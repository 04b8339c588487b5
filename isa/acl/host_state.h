#pragma once

#include <mutex>
#include <string_view>

#include "acl/acl.h"

namespace aivsim::acl {

// A program may call ACL from several threads, which take turns at the one device.
[[nodiscard]] std::unique_lock<std::recursive_mutex> take_turn();

// Keeps the error for aclrtGetLastError and aclGetRecentErrMsg, and returns it.
aclError fail(aclError error, std::string_view message);

}  // namespace aivsim::acl
