#!/bin/busybox sh
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=dash
# Joins /dev/vib to the bridge, and runs agent.py on the host's files, which are read-only here.
# The kernel's command line sets SHARED, the one folder that both can write, and PYTHON and AGENT.
/bin/busybox --install -s /bin
trap 'poweroff -f' EXIT
set -e

serial_port() {
	local found
	until found=$(grep -lsx "$1" /sys/class/virtio-ports/*/name); do
		sleep 0.1
	done
	echo "/dev/$(basename "${found%/name}")"
}

mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
modprobe -a virtio_pci virtio_console 9pnet_virtio 9p ib_umad vib

mkdir /host
mount -t 9p -o ro,trans=virtio,msize=262144,cache=loose root /host
mount -t 9p -o trans=virtio,msize=262144 shared "/host$SHARED"
mount -t tmpfs run /host/run
for folder in dev proc sys; do
	mount --bind "/$folder" "/host/$folder"
done

# A serial port can be opened only once.
exec 3<>"$(serial_port wire)" 4<>"$(serial_port agent)"
cat /dev/vib >&3 &
cat <&3 >/dev/vib &
# Moved to the root, so that the paths in /proc are those that a program can open.
cd /host
mount --move . /
chroot . "$PYTHON" -ISB "$AGENT" <&4 >&4 3<&- 4<&-
