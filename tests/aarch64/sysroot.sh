#!/bin/sh
# sysroot.sh FOLDER: unpacks Debian's GLib for arm64 into a folder, and installs nothing.
set -eu
mkdir -p "$1/apt/lists/partial" "$1/apt/cache"
cd "$1"
: >apt/status

arm64_apt() {
    apt-get --quiet -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
        -o Dir::State="$PWD/apt" -o Dir::State::status="$PWD/apt/status" \
        -o Dir::Cache="$PWD/apt/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}

arm64_apt update
arm64_apt download libglib2.0-0 libglib2.0-dev libpcre2-8-0
for package in ./*.deb; do dpkg-deb --extract "$package" .; done
rm -r apt ./*.deb
