#include "acl/acl.h"

void run(void* stream);

int main() {
  aclrtStream stream = nullptr;
  aclrtCreateStream(&stream);
  run(stream);
  return aclrtSynchronizeStream(stream);
}
