#include "sim/config/installation.h"
#include "sim/runtime/process.h"
#include "tests/support/catch.h"

using namespace aivsim;

TEST_CASE("the other schedules and SIMT are compile errors that name them") {
  const runtime::TemporaryFolder folder;
  const auto source = folder.path() / "refused.asc", errors = folder.path() / "errors";
  runtime::write_text(source, R"(
#include "atvoss/broadcast/broadcast_sch.h"
#include "atvoss/reduce/reduce_sch.h"
#include "isa/reg/reg.h"
ReduceSch
__simt_vf__
)");
  const auto end = runtime::run_process({"sh", "-c", R"(exec "$0" cc -c "$1" -o "$1.o" 2>"$2")",
                                         config::installation_prefix() / "bin" / "aivsim", source, errors});
  CHECK(!end.passed());
  for (const char* name : {"(BroadcastSch) is", "(ReduceSch) is", "(__simt_vf__) are"}) {
    CHECK(runtime::read_text(errors).find(std::string(name) + " not simulated") != std::string::npos);
  }
}
