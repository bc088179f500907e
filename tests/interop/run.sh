#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Usage: run.sh EXCHANGE FOLDER
# Boots Debian's kernel under qemu, with no network, and runs the program EXCHANGE in it.
# KERNEL_DEB names a kernel package to use; without it, one is downloaded into FOLDER.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

exchange=$1
folder=$2
root=$folder/root

die() {
	echo "interop: $*" >&2
	exit 1
}

check_needs() {
	local need missing=()
	[[ $(uname -m) == x86_64 ]] || die "needs an x86-64 machine"
	for need in qemu-system-x86_64:qemu-system-x86 busybox:busybox-static rdma:iproute2 \
		dpkg-deb:dpkg xz:xz-utils; do
		command -v "${need%:*}" >/dev/null || missing+=("${need#*:}")
	done
	((${#missing[@]} == 0)) || die "needs the Debian packages: ${missing[*]}"
}

download_kernel() {
	local package
	package=$(apt-cache depends linux-image-amd64 | awk '/Depends: linux-image/ { print $2 }') ||
		true
	[[ $package ]] || die "apt knows no linux-image-amd64; run apt-get update, or set KERNEL_DEB"
	(cd "$folder" && apt-get download "$package" >&2) || die "cannot download $package"
	echo "$folder/$package"_*.deb
}

# The package is unpacked, never installed.
unpack_kernel() {
	local deb=${KERNEL_DEB-}
	[[ $deb || ! -d $folder/kernel ]] || return 0
	[[ $deb ]] || deb=$(download_kernel)
	rm -rf "$folder/kernel" "$folder/partial"
	mkdir "$folder/partial"
	dpkg-deb --fsys-tarfile "$deb" | tar -x -C "$folder/partial" --wildcards '*/vmlinuz-*' \
		'*/infiniband/core/*' '*/rdma_rxe.ko*' '*/dummy.ko*' '*/crc32_generic.ko*' \
		'*udp_tunnel.ko*'
	mv "$folder/partial" "$folder/kernel"
}

add_program() {
	local library
	cp "$1" "$root/bin/$2"
	for library in $(ldd "$1" 2>/dev/null | grep -o '/[^ ]*'); do
		install -D "$library" "$root/lib/${library##*/}"
	done
}

make_initramfs() {
	rm -rf "$root"
	mkdir -p "$root"/{bin,dev,lib,proc,sys}
	ln -s lib "$root/lib64"
	cp -r "$(find "$folder/kernel" -type d -name modules -print -quit)" "$root/lib/"
	add_program "$(command -v busybox)" busybox
	add_program "$(command -v rdma)" rdma
	add_program "$exchange" exchange
	install "$(dirname "$0")/init.sh" "$root/init"
	(cd "$root" && find . | busybox cpio -o -H newc 2>/dev/null) >"$folder/initramfs"
}

boot() {
	timeout --foreground 600 qemu-system-x86_64 -nodefaults -nic none -display none -no-reboot \
		-m 512 -serial "file:$folder/console.log" \
		-kernel "$folder"/kernel/boot/vmlinuz-* -initrd "$folder/initramfs" \
		-append 'console=ttyS0 quiet panic=-1' </dev/null
}

check_needs
mkdir -p "$folder"
unpack_kernel
make_initramfs
rm -f "$folder/console.log"
if ! boot || ! grep -q '^PASS: ' "$folder/console.log"; then
	tail "$folder/console.log" >&2
	die "failed; the guest's console is in $folder/console.log"
fi
grep -E '^(kernel|PASS): ' "$folder/console.log" | tr -d '\r'
