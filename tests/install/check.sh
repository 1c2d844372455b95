#!/bin/bash
# check.sh TARBALL DEB: installs vmduel from a clone, the tarball and the package, each into a
# temporary folder; deletes what it was built from; and uses it there as an ordinary user.
set -euo pipefail
repository=$PWD tarball=$(realpath "$1") package=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
unset MAKEFLAGS MAKELEVEL VMDUEL_CACHE VMDUEL_DB XDG_CACHE_HOME XDG_DATA_HOME

use() {
    local home as_user=()
    home=$(mktemp -d "$work/user's home.XXXX")
    cp "$repository"/workloads/held-out/life.{lua,vmc} "$home"
    mkdir "$home/../lib" 2>/dev/null && cp "$repository/workloads/lib/io.vmc" "$home/../lib"
    if ((EUID == 0)); then
        chown -R nobody "$home"
        as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)
    fi
    "${as_user[@]}" env --chdir "$home" HOME="$home" PATH="$1/bin:$PATH" bash -eux <<'END'
vmduel bench --quick --html report.html
test -s report.html
vmduel isa source r16 > mine.isa
vmduel isa check mine.isa
vmduel bench life.lua --quick --on ./mine.isa,r32:tail:guard,native,jit,tree
vmduel emit life.vmc --on ./mine.isa -o vm.c
cc vm.c -lm
END
    test -s "$1"/share/man/man1/vmduel.1*
    test -s "$1/share/bash-completion/completions/vmduel"
    test -s "$1/share/doc/vmduel/CITATION.cff"
}

# install_from FOLDER PREFIX
install_from() {
    make --silent -C "$1" -j"$(nproc)" install DESTDIR="$work/trial" PREFIX="$2"
    make --silent -C "$1" uninstall DESTDIR="$work/trial" PREFIX="$2"
    test -z "$(find trial -not -type d)"
    (umask 077 && make --silent -C "$1" install PREFIX="$2")
    rm -rf "$1"
}

git clone --quiet "file://$repository" clone
install_from clone "$work/from clone"
use "$work/from clone"

mkdir unpacked
tar --extract --file "$tarball" --directory unpacked --strip-components 1
install_from unpacked "$work/from-tarball"
use "$work/from-tarball"

dpkg-deb --extract "$package" from-package
use "$work/from-package/usr"
echo "All three installations work."
