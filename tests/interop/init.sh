#!/bin/busybox sh
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=dash
# The guest's only job: a software RDMA port on a dummy network device, then the exchange.
/bin/busybox --install -s /bin
trap 'poweroff -f' EXIT
set -e
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
echo "kernel: $(uname -r)"
for module in dummy crc32_generic ib_umad rdma_rxe; do
	modprobe "$module"
done
ip link show dummy0 >/dev/null 2>&1 || ip link add dummy0 type dummy
ip link set lo up
ip link set dummy0 up
ip -6 address add fd00::1/64 dev dummy0
/bin/rdma link add rxe0 type rxe netdev dummy0
until grep -qs ^fd00 /sys/class/infiniband/rxe0/ports/1/gids/? &&
	! ip -6 address show dev dummy0 | grep -q tentative; do
	sleep 0.1
done
/bin/exchange
