#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Runs a libibumad program on ibsim, with RMPP. See ibsim-rmpp(1).
set -eu

usage() {
	cat <<'END'
Usage: ibsim-rmpp [OPTION...] COMMAND [ARGUMENT...]
       ibsim-rmpp --strict [IBSIM-OPTION...] TOPOLOGY
Runs COMMAND on a running ibsim, with RMPP, time-outs and retries.
With --strict, runs ibsim itself, as a fabric that behaves like hardware.

  --loss PERCENT       lose this share of the packets sent and received
  --duplicate PERCENT  deliver this share twice
  --reorder PERCENT    let the next packet overtake this share
  --fault-smps         do so to subnet management packets too
  --seed NUMBER        another sequence of faults (default 1)
  --ack-time MS        wait for an ACK before resending (2000, or 50 with faults)
  --print-preload      print the value for LD_PRELOAD, and run nothing
  -h, --help           print this
  -V, --version        print the version

SIM_HOST names the node to attach to, and IBSIM_SOCKNAME the simulator.
END
}

fail() {
	printf 'ibsim-rmpp: %s\n' "$1" >&2
	exit 2
}

first_file() {
	for file; do
		[ ! -f "$file" ] || { readlink -f -- "$file" && return; }
	done
	return 1
}

find_umad2sim() {
	if [ -n "${IBSIM_RMPP_UMAD2SIM-}" ]; then
		first_file "$IBSIM_RMPP_UMAD2SIM" ||
			fail "IBSIM_RMPP_UMAD2SIM: $IBSIM_RMPP_UMAD2SIM is not a file"
		return
	fi
	name=umad2sim/libumad2sim.so
	first_file "@libdir@/$name" /usr/lib/"$(uname -m)"-*/$name /usr/lib/*/$name \
		/usr/lib64/$name /usr/lib/$name /usr/local/lib*/$name ||
		fail "libumad2sim.so not found: install libumad2sim0, or set IBSIM_RMPP_UMAD2SIM"
}

# In the build tree, in an installed tree that may have been moved, or where it was meant to be.
find_ours() {
	here=$(dirname -- "$(readlink -f -- "$0")")
	first_file "$here/$2$1" "$here/@bin_to_pkglib@/$1" "@pkglibdir@/$1" ||
		fail "$1 not found in @pkglibdir@"
}

if [ "${1-}" = --strict ]; then
	shift
	simulator=$(find_ours ibsim-strict '')
	exec "$simulator" "$@"
fi

set_option() {
	[ -n "$2" ] || fail "$1 needs a value"
	export "IBSIM_RMPP_$(printf %s "${1#--}" | tr a-z- A-Z_)=$2"
}

print=false
while [ $# -gt 0 ]; do
	case $1 in
	--loss | --duplicate | --reorder | --seed | --ack-time) set_option "$1" "${2-}" && shift ;;
	--loss=* | --duplicate=* | --reorder=* | --seed=* | --ack-time=*)
		set_option "${1%%=*}" "${1#*=}"
		;;
	--fault-smps) set_option "$1" 1 ;;
	--strict) fail "--strict must come first; try --help" ;;
	--print-preload) print=true ;;
	-h | --help) usage && exit ;;
	-V | --version) echo "ibsim-rmpp @VERSION@" && exit ;;
	--) shift && break ;;
	-*) fail "unknown option $1; try --help" ;;
	*) break ;;
	esac
	shift
done
$print || [ $# -gt 0 ] || fail "no command given; try --help"

umad2sim=$(find_umad2sim)
layer=$(find_ours libibsim-rmpp.so .libs/)
# Unlike LD_PRELOAD, the search path may have spaces, as the path of a build tree may.
if ! $print && [ "${layer#* }" != "$layer" ]; then
	export LD_LIBRARY_PATH="${layer%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
	layer=${layer##*/}
fi
case $umad2sim$layer in
*[\ :]*) fail "LD_PRELOAD cannot hold a path with a space or a colon: $umad2sim, $layer" ;;
esac
# The loader only warns of a library that it cannot load, and COMMAND would use a real adapter.
[ -z "$(LD_PRELOAD=$umad2sim env true 2>&1)" ] || fail "$umad2sim cannot be loaded"

# What is preloaded already stays first, where a sanitizer has to be.
preload="${LD_PRELOAD:+$LD_PRELOAD }$umad2sim $layer"
if $print; then
	printf '%s\n' "$preload"
	exit
fi
# Debian keeps opensm and the diagnostics in sbin, which is not on an ordinary user's path.
export PATH="$PATH:/usr/sbin:/sbin" LD_PRELOAD="$preload"
exec "$@"
