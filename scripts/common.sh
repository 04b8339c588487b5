# shellcheck shell=bash
# What the scripts share: installing Debian packages and building in build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

# Installs those of the named packages that are missing. Without apt, CMake says what it cannot find.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    (($(id -u) == 0)) || as_root=(sudo)
    echo "aivsim needs these packages, and is installing them with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
    # One unreachable source need not stop the installation, which fails by itself if it must.
    local install='apt-get -qq update; DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@"'
    "${as_root[@]}" sh -c "$install" sh "${missing[@]}" </dev/null >&2 && return
    echo "They were not installed. As root, run: apt-get install ${missing[*]}" >&2
    exit 2
}

# Only to test and photograph report.html.
install_browser() {
    install_packages chromium chromium-driver fonts-dejavu-core fonts-inter python3-selenium
}

# Usage: configure [-DNAME=VALUE...]
# shellcheck disable=SC2120
configure() {
    install_packages g++ cmake ninja-build make pkg-config catch2 libboost-context-dev libboost-program-options-dev \
        libeigen3-dev libfmt-dev libprotozero-dev libsystemc-dev libxxhash-dev nlohmann-json3-dev
    local generator=()
    if [[ ! -f $build/CMakeCache.txt ]] && command -v ninja >/dev/null; then generator=(-G Ninja); fi
    if (($# > 0)) || [[ ! -f $build/build.ninja && ! -f $build/Makefile ]]; then
        cmake -S "$root" -B "$build" --log-level=WARNING "${generator[@]}" "$@" >&2 || exit 2
    fi
}

# Usage: build_target TARGET. A compiler can take 1 GiB, so memory limits their number as well as processors do.
build_target() {
    local processors gibibytes
    processors=$(nproc)
    gibibytes=$(($(getconf _PHYS_PAGES) * $(getconf PAGE_SIZE) / 2 ** 30 + 1))
    cmake --build "$build" --target "$1" \
        --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$((processors < gibibytes ? processors : gibibytes))}" >&2 || exit 2
}

build_aivsim() {
    configure
    build_target aivsim
}
