#pragma once

#include <string>

#include "acl/acl.h"

namespace aivsim::acl {

// Keeps the error for aclrtGetLastError and aclGetRecentErrMsg, and returns it.
aclError fail(aclError error, std::string message);

}  // namespace aivsim::acl
