# shellcheck shell=bash
# Shared by the scripts in this folder: installing packages, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's and Ubuntu's names.
build_packages=(gcc libc6-dev cmake ninja-build pkg-config libglfw3-dev python3-glad libcglm-dev
    libstb-dev libpng-dev zlib1g-dev libtiff-dev libexpat1-dev libopenexr-dev libwebp-dev
    libminizip-dev libgif-dev libode-dev libcjson-dev libutf8proc-dev fonts-inter libx11-dev
    libxext-dev libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri)
# What each script needs besides. .ci/run installs them together, since each call of apt is slow.
# shellcheck disable=SC2034
{
    test_packages=(libcmocka-dev libegl-dev jq imagemagick admesh assimp-utils xvfb xauth xdotool
        xclip x11-xkb-utils openbox zenity webp gdal-bin openexr zip)
    abi_packages=(abigail-tools)
    packaging_test_packages=(g++ git jq imagemagick man-db desktop-file-utils bsdutils)
    arm64_packages=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user jq)
    web_packages=(emscripten cmake ninja-build python3-glad libcglm-dev libstb-dev zlib1g-dev)
    browser_packages=(chromium-headless-shell firefox-esr webkit2gtk-driver xvfb clang-tidy)
    windows_packages=(cmake ninja-build pkg-config dpkg-dev g++-mingw-w64-x86-64-posix
        libz-mingw-w64-dev python3-glad libcglm-dev libstb-dev fonts-inter)
    wine_packages=(wine wine64 libgl1 libglx-mesa0 libgl1-mesa-dri xvfb xdotool clang-tidy git jq
        imagemagick gdal-bin unzip bsdutils)
}
homebrew_packages=(cmake ninja pkgconf pipx glfw cglm ode libpng libtiff openexr webp minizip giflib
    cjson utf8proc font-inter)

say() {
    echo "islet: $*" >&2
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        say "there is no sudo here: install those packages as root, then run this again"
        return 1
    fi
}

# Installs those of the named packages that are missing.
need_packages() {
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        unchecked_packages+=("$@")
        return
    fi
    local package missing=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] && return
    say "installing with apt: ${missing[*]}"
    as_root env DEBIAN_FRONTEND=noninteractive sh -c \
        'apt-get update -qq; apt-get install -qq -y --no-install-recommends "$@"' sh "${missing[@]}" >&2
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    echo "$output" >&2
    if [ "$(uname)" = Darwin ]; then
        say "on macOS, first: brew install ${homebrew_packages[*]}"
        say "it also needs glad 2 and stb: see docs/platforms.md"
    elif [ -n "${unchecked_packages[*]-}" ]; then
        say "there is no apt here. Install your system's packages for: ${unchecked_packages[*]}"
    fi
    return 1
}

# Drivers, browsers and dialogs keep caches and settings, which the tests must not leave in the
# user's home. They share these, so that Mesa compiles each shader once.
use_scratch_home() {
    local home=$root/build/test-home
    mkdir -p "$home"/{cache,config,data}
    export XDG_CACHE_HOME=$home/cache XDG_CONFIG_HOME=$home/config XDG_DATA_HOME=$home/data
}

# build PRESET "TARGET..." [CMAKE_OPTION...]
build() {
    local preset=$1 targets
    read -ra targets <<<"$2"
    shift 2
    need_packages "${build_packages[@]}"
    [ -e "$root/build/$preset/islet" ] || say "building in build/$preset"
    if [ $# -gt 0 ] || [ ! -e "$root/build/$preset/build.ninja" ]; then
        quietly cmake -S "$root" --preset "$preset" "$@"
    fi
    quietly cmake --build "$root/build/$preset" --target "${targets[@]}"
}

# fetch_source PACKAGE FOLDER unpacks a Debian source package there, unless that has been done. It
# uses lists of its own, and leaves the system's alone.
fetch_source() {
    local package=$1 folder=$2 work=$2.apt lists=$root/build/source-lists suite
    [ -d "$folder" ] && return
    need_packages dpkg-dev
    say "fetching the source package of $package"
    rm -rf "$work"
    mkdir -p "$lists/partial" "$work"/{cache,parts}
    # shellcheck disable=SC2016 # apt fills these in
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Identifier: Packages' | sort -u >"$work/sources.list"
    local options=(-o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/parts"
        -o "Dir::State::Lists=$lists" -o "Dir::Cache=$work/cache")
    # A third party's repository may have no sources.
    [ -n "${has_source_lists-}" ] || flock "$lists" apt-get "${options[@]}" -qq update >&2 || true
    has_source_lists=yes
    # The newest that the mirror has: some list a security update, but keep no source for it.
    for suite in $(apt-cache "${options[@]}" madison "$package" | grep ' Sources$' |
        sort -t '|' -k 2,2Vr | awk '{ sub("/.*", "", $6); print $6 }'); do
        (cd "$work" && apt-get "${options[@]}" -qq source --download-only --only-source \
            "$package/$suite" >log 2>&1) && break
        say "the source of $package in $suite cannot be fetched"
    done
    quietly dpkg-source --no-check -x "$work"/*.dsc "$work/source"
    mv "$work/source" "$folder"
    rm -rf "$work"
}
