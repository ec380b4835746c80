#!/bin/bash
# Usage: unpack-seaweedfs.sh FOLDER
# Puts conda-forge's SeaweedFS at FOLDER/bin/weed for the tests. Root is not needed, and FOLDER
# appears only once it is whole. It uses micromamba if that is installed. The program is one static
# file, so otherwise curl, unzip and zstd do; CONDA_FORGE_MIRROR then overrides where it comes from.
set -euo pipefail

version=4.18
x86_64_build=hfc2019e_0
x86_64_sha256=9267bfd6eaa3b3c0fd8278f28cca98b8f63c8593b1ab02b309aad26043445288

folder=$(realpath --canonicalize-missing "$1")
partial=$folder.partial

unpack_without_micromamba() {
    if [[ $(uname -sm) != "Linux x86_64" ]]; then
        echo "On $(uname -sm), SeaweedFS needs micromamba: install it and try again." >&2
        exit 1
    fi
    local mirror=${CONDA_FORGE_MIRROR:-https://conda.anaconda.org/conda-forge}
    local name=seaweedfs-$version-$x86_64_build package=$partial/package.conda
    "$(dirname "$0")/apt-install.sh" ca-certificates curl unzip zstd
    mkdir "$partial"
    curl --fail --silent --show-error --location --retry 3 --output "$package" \
        "$mirror/linux-64/$name.conda"
    sha256sum --check --quiet <<<"$x86_64_sha256  $package"
    unzip -p "$package" "pkg-$name.tar.zst" |
        tar --extract --zstd --no-same-owner --directory "$partial" bin/weed
    rm "$package"
}

mkdir -p "$(dirname "$folder")"
exec {lock}>"$folder.lock"
flock "$lock"
[[ ! -d $folder ]] || exit 0

echo "==> Unpacking SeaweedFS $version from conda-forge into $1"
rm -rf "$partial"
if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$partial" --override-channels \
        --channel conda-forge "seaweedfs==$version"
else
    unpack_without_micromamba
fi
mv "$partial" "$folder"
echo "==> SeaweedFS is ready"
