#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Usage: run.sh EXCHANGE FOLDER PACKAGES
# Boots Debian's kernel under qemu, with no network, and runs the program EXCHANGE in it.
# What it downloads is kept in PACKAGES. KERNEL_DEB names a kernel package to use instead.
set -euo pipefail

here=$(dirname "$0")
exchange=$1
folder=$2
packages=$(realpath -m "$3")
root=$folder/root
# shellcheck source=tests/kernel/initramfs.sh
. "$here/../kernel/initramfs.sh"

newest_image() {
	apt-cache show --no-all-versions linux-image-amd64 |
		sed -n 's/^Depends: \([^ ]*\) (= \([^)]*\)).*/\1=\2/p' | grep . ||
		die "apt knows no linux-image-amd64; run apt-get update, or set KERNEL_DEB"
}

boot() {
	timeout --foreground 600 qemu-system-x86_64 -nodefaults -nic none -display none -no-reboot \
		-m 512 -serial "file:$folder/console.log" \
		-kernel "$vmlinuz" -initrd "$folder/initramfs" \
		-append 'console=ttyS0 quiet panic=-1' </dev/null
}

need rdma:iproute2
begin_root newest_image
add_program "$(command -v rdma)" rdma
add_program "$exchange" exchange
pack_root "$here/init.sh" >"$folder/initramfs"
rm -f "$folder/console.log"
if ! boot || ! grep -q '^PASS: ' "$folder/console.log"; then
	tail "$folder/console.log" >&2
	die "failed; the guest's console is in $folder/console.log"
fi
grep -E '^(kernel|PASS): ' "$folder/console.log" | tr -d '\r'
