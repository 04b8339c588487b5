#define CATCH_CONFIG_RUNNER
// The device catches a kernel's signals itself.
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include "tests/support/catch.h"

int main(int argc, char** argv) { return Catch::Session().run(argc, argv); }
