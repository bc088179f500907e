#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Usage: build-guest.sh FOLDER PACKAGES
# Leaves in FOLDER the kernel whose headers are installed, and an initramfs with the module vib.
# What it downloads is kept in PACKAGES. KERNEL_DEB names a kernel package to use instead.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
folder=$(realpath -m "$1")
packages=$(realpath -m "$2")
root=$folder/root
# shellcheck source=tests/kernel/initramfs.sh
. "$here/initramfs.sh"

# Such as linux-image-6.1.0-9-amd64=6.1.27-1. A module loads only into its headers' own kernel.
matching_image() {
	local headers version
	# shellcheck disable=SC2016 # dpkg-query expands it
	read -r headers _ version _ < <(dpkg-query -W -f '${Depends}\n' linux-headers-amd64) || true
	[[ $headers ]] || die "needs the Debian package linux-headers-amd64"
	echo "${headers/headers/image}=${version%)}"
}

# In a copy, since Kbuild writes beside the sources, and without the flags of our own make.
add_module() {
	local headers=/usr/src/linux-headers-$release
	[[ -d $headers ]] || die "needs the Debian package ${headers##*/}"
	mkdir -p "$folder/module"
	cp -fp "$here"/module/* "$folder/module"
	env -u MAKEFLAGS -u MAKELEVEL make -s -j"$(nproc)" -C "$headers" M="$folder/module" W=1 \
		CONFIG_DEBUG_INFO_BTF_MODULES= modules
	cp "$folder/module/vib.ko" "$root/lib/modules/$release/"
}

need make:make
begin_root matching_image
add_module
pack_root "$here/init.sh" >"$folder/initramfs"
ln -sf "$vmlinuz" "$folder/vmlinuz"
