#!/bin/bash
# Usage: apt-install.sh PACKAGE...
# Installs those that are missing. When none is, it needs neither root nor the network.
set -euo pipefail

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu: see that it has the equivalents of $*" >&2
    exit 0
fi

missing=()
for package in "$@"; do
    status=$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $status == installed ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "As root, run: apt-get install ${missing[*]}" >&2
        exit 1
    fi
    apt=(sudo "${apt[@]}")
fi

echo "==> Installing system packages: ${missing[*]}"
# One broken third-party source fails the update, though the lists that we need have arrived.
"${apt[@]}" update || echo "apt-get update failed; trying the package lists as they are" >&2
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
