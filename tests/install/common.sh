# shellcheck shell=bash
# What the tests of each way to install share. Their arguments are BUILD_FOLDER CMAKE COMPILER.
set -Eeuo pipefail
# shellcheck disable=SC2034
build=$(realpath "$1") cmake=$(command -v "$2")
ctest=$(dirname "$cmake")/ctest
checkout=$(realpath "$(dirname "$0")/../..")
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
trap 'echo "failed at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
export XDG_CACHE_HOME=$work/cache CXX=${CXX:-$3}
cd "$work"

# Usage: use_installation PREFIX. Leaves it on the PATH.
use_installation() {
    PATH=$1/bin:$PATH
    echo "== It runs a built-in job and a user's program, and has the headers of every dialect"
    aivsim run "$1/share/aivsim/jobs/neg.json"
    aivsim exec "$1/share/doc/aivsim/examples/reg_center_rows.asc" --chip 950PR -O0
    printf '#include "%s"\n' kernel_operator.h pto/pto-inst.hpp atvoss/elewise/elewise_sch.h cpu_kernel.h acl/acl.h >all.asc
    aivsim cc -E all.asc -o all.ii
    echo "== Its manual has no broken link"
    "$checkout/tests/manual/check_links.py" "$1/share/doc/aivsim"
}

# Usage: configure_consumer [-DNAME=VALUE...]
configure_consumer() {
    cp -r "$checkout/tests/install/consumer" .
    cp "$checkout/docs/examples/platform/twice.asc" consumer
    "$cmake" -S consumer -B consumer/build "$@" >/dev/null
}

test_consumer() {
    local test=("$ctest" --test-dir consumer/build --output-on-failure --no-tests=error)
    "$cmake" --build consumer/build
    # The job expects 1 cycle until it is updated.
    [[ $("${test[@]}" -L aivsim 2>&1 || true) == *"1 tests failed out of 1"* ]]
    "$cmake" --build consumer/build --target cycles_update
    "${test[@]}"

    echo "== A kernel is compiled again when, and only when, one of its headers changes"
    [[ $("$cmake" --build consumer/build) != *Compiling* ]]
    echo '#error changed' >>consumer/include/blocks.h
    [[ $("$cmake" --build consumer/build 2>&1 || true) == *"#error changed"* ]]
}
