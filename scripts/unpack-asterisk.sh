#!/bin/bash
# Usage: unpack-asterisk.sh FOLDER
# Unpacks Debian sid's Asterisk and its libraries for the tests. Nothing is installed on the host,
# root is not needed, and FOLDER appears only once it is whole.
# DEBIAN_MIRROR and DEBIAN_KEYRING override what the host has.
set -euo pipefail

folder=$(realpath --canonicalize-missing "$1")
partial=$folder.partial
log=$folder.log
keyring=${DEBIAN_KEYRING:-/usr/share/keyrings/debian-archive-keyring.gpg}

# Prints nothing on Ubuntu, whose mirrors have no sid; mmdebstrap then uses its own default.
host_mirror() {
    source /etc/os-release
    [[ $ID == debian ]] || return 0
    apt-get indextargets --no-release-info --format '$(REPO_URI)' \
        "Release: ${VERSION_CODENAME:-sid}" | sed -n '/^cdrom:/d; \|/debian/$|{p;q}'
}

mkdir -p "$(dirname "$folder")"
exec {lock}>"$folder.lock"
flock "$lock"
[[ ! -d $folder ]] || exit 0

options=(--variant=extract --include=asterisk --keyring="$keyring")
((EUID == 0)) || options+=(--mode=chrootless)
# mmdebstrap ignores the host's apt settings, such as its proxy.
while read -r setting; do
    options+=(--aptopt="$setting")
done < <(apt-config dump --no-empty | grep -iE '^Acquire::(Check-|Retries|ForceIPv|https?::)')
mirror=${DEBIAN_MIRROR:-$(host_mirror || true)}

echo "==> Unpacking Asterisk from Debian sid into $1"
rm -rf "$partial"
if ! mmdebstrap "${options[@]}" sid "$partial" ${mirror:+"deb $mirror sid main"} >"$log" 2>&1; then
    tail -n 20 "$log" >&2
    echo "Could not unpack Asterisk; see $log. Set DEBIAN_MIRROR to a mirror that has sid or," \
        "after NO_PUBKEY, DEBIAN_KEYRING to a newer debian-archive-keyring.gpg." >&2
    exit 1
fi
rm -rf "$partial/etc/apt" # a copy of the settings above, where a proxy's password may be
mv "$partial" "$folder"
echo "==> Asterisk is ready"
