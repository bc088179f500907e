# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash
# What `make check-kernel` and `make interop` share: Debian's kernel, and an initramfs for it.
# Packages are unpacked into $packages, and never installed. The guest's files go into $root.
PATH=$PATH:/usr/sbin:/sbin
: "${packages:?}" "${root:?}"

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# Usage: need COMMAND:PACKAGE...
need() {
	local each missing=()
	[[ $(uname -m) == x86_64 ]] || die "needs an x86-64 machine"
	for each in qemu-system-x86_64:qemu-system-x86 apt-get:apt "$@"; do
		command -v "${each%:*}" >/dev/null || missing+=("${each#*:}")
	done
	((${#missing[@]} == 0)) || die "needs the Debian packages: ${missing[*]}"
}

# Usage: unpack PACKAGE[=VERSION]|FILE PATTERN...
# Prints the folder that has the files which match. A package is downloaded only once.
unpack() {
	local source=$1 folder=$packages/${1##*/} partial=$packages/partial
	shift
	set -e # which a command substitution turns off
	[[ $source != */* || -f $source ]] || die "$source: no such file"
	if [[ ! -d $folder || $source -nt $folder ]]; then
		rm -rf "$folder" "$partial"
		mkdir -p "$partial/files"
		if [[ $source != */* ]]; then
			(cd "$partial" && apt-get -qq -o Acquire::Retries=3 download "$source" >&2) ||
				die "cannot download $source; run apt-get update and apt-get upgrade"
			source=$(echo "$partial"/*.deb)
		fi
		dpkg-deb --fsys-tarfile "$source" | tar -xm -C "$partial/files" --wildcards "$@" ||
			die "cannot unpack $source"
		mv "$partial/files" "$folder"
		rm -r "$partial"
	fi
	echo "$folder"
}

add_program() {
	local library
	cp "$1" "$root/bin/$2"
	for library in $(ldd "$1" 2>/dev/null | grep -o '/[^ ]*'); do
		install -D "$library" "$root/lib/${library##*/}"
	done
}

# Usage: begin_root COMMAND
# Gives $root busybox and a kernel's modules, and sets $vmlinuz and $release.
# The kernel is the file KERNEL_DEB, or else the package that COMMAND prints.
begin_root() {
	local kernel busybox
	kernel=${KERNEL_DEB:+$(realpath -m "$KERNEL_DEB")}
	[[ $kernel ]] || kernel=$("$1")
	kernel=$(unpack "$kernel" '*/vmlinuz-*' '*/infiniband/core/*' '*/rdma_rxe.ko*' \
		'*/dummy.ko*' '*/crc32_generic.ko*' '*udp_tunnel.ko*' '*/drivers/virtio/*' \
		'*/virtio_console.ko*' '*/9p/*' '*/netfs.ko*' '*/fscache.ko*')
	busybox=$(unpack busybox-static '*/bin/busybox')
	vmlinuz=$(echo "$kernel"/boot/vmlinuz-*)
	release=${vmlinuz##*/vmlinuz-}
	rm -rf "$root"
	mkdir -p "$root"/{bin,dev,lib,proc,sys}
	ln -s lib "$root/lib64"
	cp -r "$(find "$kernel" -type d -name modules -print -quit)" "$root/lib/"
	add_program "$(find "$busybox" -type f -name busybox)" busybox
}

# Usage: pack_root INIT >INITRAMFS
pack_root() {
	install "$1" "$root/init"
	"$root/bin/busybox" depmod -b "$root" "$release"
	(cd "$root" && find . | bin/busybox cpio -o -H newc 2>/dev/null)
}
