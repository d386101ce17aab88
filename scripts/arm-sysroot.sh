#!/usr/bin/env bash
# Unpacks Debian's arm64 builds of some packages, and of what they need, into a folder. apt keeps
# its state in that folder too, so this needs no root and changes nothing on the machine.
# Usage: scripts/arm-sysroot.sh FOLDER PACKAGE...
set -euo pipefail

root=$(realpath -m "$1")
shift
state=$root/apt
mkdir -p "$state"/{lists,archives}/partial
: >"$state/status"
cat >"$state/apt.conf" <<END
#clear APT::Architectures;
#clear APT::Update;
APT::Architecture "arm64";
APT::Architectures { "arm64"; };
APT::Sandbox::User "$(id -un)";
Dir::State "$state";
Dir::State::status "$state/status";
Dir::Cache "$state";
Dir::Log "$state";
END

apt=(apt-get -c "$state/apt.conf" -qq)
# One broken source fails the update, though the packages may well come from another.
"${apt[@]}" update || true
"${apt[@]}" install -y --download-only --no-install-recommends "$@"

for package in "$state"/archives/*.deb; do
    case ${package##*/} in
    libc6* | libc-* | libgcc* | linux-libc*) ;; # the cross compiler brings its own
    *) dpkg -x "$package" "$root" ;;
    esac
done
rm -r "$state"

# An absolute link would lead out of the folder.
find "$root" -type l -lname '/*' | while read -r link; do
    ln -sfn "$root$(readlink "$link")" "$link"
done
