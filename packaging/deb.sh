#!/bin/sh
# deb.sh FOLDER VERSION: packs the tree installed in FOLDER/debian/vmduel, and leaves the package
# beside FOLDER.
set -eu
umask 022
suggested=$(awk '/^[a-z]/ { printf "%s%s", comma, $1; comma = ", " }' "${0%/*}/../workloads/packages.txt")
cd "$1"
tree=debian/vmduel
home=$tree/usr/lib/vmduel

strip --strip-debug "$home"/vmduel*
gzip -9n $tree/usr/share/man/man1/vmduel.1
mv $tree/usr/share/doc/vmduel/LICENSE $tree/usr/share/doc/vmduel/copyright

# Only the JIT needs LLVM, and only programs in C need wasi-libc, so those are just recommended.
: >debian/control
libraries() { dpkg-shlibdeps -O "$1" 2>/dev/null | sed 's/^shlibs:Depends=//'; }
recommended="clang-19, lld-19, wasi-libc, libclang-rt-19-dev-wasm32, linux-perf"
[ ! -e $home/vmduel-jit.so ] || recommended="$recommended, $(libraries $home/vmduel-jit.so)"

mkdir $tree/DEBIAN
cat >$tree/DEBIAN/control <<END
Package: vmduel
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEB_MAINTAINER:-the vmduel authors}
Installed-Size: $(du -sk $tree | cut -f1)
Depends: $(libraries $home/vmduel), gcc | c-compiler, libc6-dev
Recommends: $recommended
Suggests: $suggested
Section: devel
Priority: optional
Description: compares stack and register virtual machines
 Compiles C, WebAssembly and a small language of its own for bytecode machines
 that are each described by a text file, runs them on the same workloads, and
 reports code size, steps, time and branch mispredictions.
END
dpkg-deb --build --root-owner-group $tree ..
