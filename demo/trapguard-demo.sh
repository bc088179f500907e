#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Run by `trapguard demo`, as: trapguard-demo COMMAND PLUGIN [--keep]
# Sends the same traps to stock OpenSM and to OpenSM with the plugin, each on an ibsim of its own.
set -euo pipefail

trapguard=${1:?run this as: trapguard demo}
plugin=${2:?run this as: trapguard demo}
keep=${3-}
PATH=$PATH:/usr/sbin:/sbin

# In each trial's folder, away from any real OpenSM's. A socket's full path might be too long.
readonly SOCKET=/proc/self/cwd/trapguard.sock
readonly FLOOD=2000 PATIENCE=120
# The single trap, and the ten that a port may send before it is noisy.
readonly EXPECTED_REPORTS=11
declare -A pid result
scratch=
repress=
shown=0

topology() {
	cat <<-'END'
		Hca 1 "manager"
		[1] "leaf1"[1]

		Hca 1 "monitor"
		[1] "leaf1"[2]

		Hca 1 "node1"
		[1] "leaf2"[1]

		Hca 1 "node2"
		[1] "leaf2"[2]

		Switch 4 "leaf1"
		[1] "manager"[1]
		[2] "monitor"[1]
		[3] "spine1"[1]
		[4] "spine2"[1]

		Switch 4 "leaf2"
		[1] "node1"[1]
		[2] "node2"[1]
		[3] "spine1"[2]
		[4] "spine2"[2]

		Switch 2 "spine1"
		[1] "leaf1"[3]
		[2] "leaf2"[3]

		Switch 2 "spine2"
		[1] "leaf1"[4]
		[2] "leaf2"[4]

		do PerformanceSet "leaf2"[4] PortCounters.SymbolErrorCounter=4211
		do PerformanceSet "leaf2"[4] PortCounters.ExcessiveBufferOverrunErrors=15
	END
}

introduce() {
	cat <<-END
		A simulated fat tree: leaf1 and leaf2 each have an uplink to spine1 and to spine2.
		OpenSM runs with babbling_port_policy TRUE, and "trapguard listen" subscribes to it.
		Port 1 of leaf2 fails once (trap 129). Then its uplink, port 4, babbles ($FLOOD of trap 130).
		The simulator gives that port some errors on its counters too.
	END
}

fail() {
	echo "trapguard demo: $*" >&2
	[[ -z $scratch ]] || tail -n 5 ./*.out ./*.log >&2 2>/dev/null || true
	exit 1
}

# Without the preloaded library, opensm would manage a real fabric.
find_tools() {
	command -v opensm >/dev/null || fail "opensm not found: install opensm"
	command -v ibsim >/dev/null || fail "ibsim not found: install ibsim-utils"
	command -v smpquery >/dev/null || fail "smpquery not found: install infiniband-diags"
	for umad2sim in /usr/{,local/}lib{/*,,64}/umad2sim/libumad2sim.so; do
		[[ -r $umad2sim && -z $(LD_PRELOAD=$umad2sim env true 2>&1) ]] && return
	done
	fail "no usable libumad2sim.so: install libumad2sim0"
}

# The RMPP layer keeps umad2sim from crashing at exit. It cannot be preloaded from every path.
choose_preload() {
	local wrapper
	for wrapper in "${0%/*}/../rmpp/ibsim/ibsim-rmpp" "${trapguard%/*}/ibsim-rmpp"; do
		preload=$(LD_PRELOAD='' IBSIM_RMPP_UMAD2SIM=$umad2sim "$wrapper" --print-preload \
			2>/dev/null) && return
	done
	preload=$umad2sim
}

alive() {
	kill -0 "${pid[$1]}" 2>/dev/null
}

# start NAME NODE [VARIABLE=VALUE...] COMMAND...: attaches a program at a simulated node.
start() {
	env SIM_HOST="$2" LD_PRELOAD="$preload" "${@:3}" >"$1.out" 2>&1 </dev/null &
	pid[$1]=$!
}

# stop NAME: asks it to end, and insists after ten seconds.
stop() {
	local deadline=$((SECONDS + 10))
	[[ -v pid[$1] ]] || return 0
	kill "${pid[$1]}" 2>/dev/null || true
	while alive "$1"; do
		((SECONDS < deadline)) || kill -KILL "${pid[$1]}" 2>/dev/null || true
		sleep 0.05
	done
	wait "${pid[$1]}" 2>/dev/null || true
	unset "pid[$1]"
}

stop_all() {
	local name
	for name in send query listen opensm ibsim; do
		stop $name
	done
}

clean_up() {
	trap '' INT TERM HUP PIPE
	set +e
	stop_all
	if [[ -n $keep ]]; then
		echo "The logs are in $scratch"
	else
		rm -rf "$scratch"
	fi
}

# await WHAT COMMAND...: polls until the command succeeds, showing Reports meanwhile.
await() {
	local deadline=$((SECONDS + PATIENCE)) name
	until "${@:2}"; do
		for name in ibsim opensm listen; do
			[[ ! -v pid[$name] ]] || alive $name || fail "$name ended while waiting for $1"
		done
		((SECONDS < deadline)) || fail "gave up waiting for $1"
		show_reports
		sleep 0.05
	done
}

ended() {
	! alive "$1"
}

# run NAME NODE COMMAND...: as start, but to its end.
run() {
	start "$@"
	await "$1 to end" ended "$1"
	wait "${pid[$1]}" || fail "$1 failed"
	unset "pid[$1]"
}

# has COUNT PATTERN FILE
has() {
	[[ -f $3 ]] && (($(grep -Ec "$2" "$3") >= $1))
}

readonly REPORT='^[^ ]+ +trap 1(29|30|31)'

show_reports() {
	local line lines=()
	[[ ! -f listen.out ]] || mapfile -t lines < <(grep -E "$REPORT" listen.out)
	for line in "${lines[@]:shown}"; do
		echo "  $line"
	done
	shown=${#lines[@]}
}

# start_fabric [LINE-FOR-OPENSM.CONF...]
start_fabric() {
	topology >fabric.topo
	printf '%s\n' "babbling_port_policy TRUE" "force_log_flush TRUE" "dump_files_dir ." \
		"partition_config_file partitions.conf" "$@" >opensm.conf
	echo 'Default=0x7fff : ALL=full;' >partitions.conf

	ibsim -n -s fabric.topo >ibsim.out 2>&1 </dev/null &
	pid[ibsim]=$!
	await "the simulator" has 1 "@$IBSIM_SOCKNAME:ctl" /proc/net/unix
	start opensm manager OSM_CACHE_DIR=. OSM_TMP_DIR=. \
		LD_LIBRARY_PATH="${plugin%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
		opensm -F opensm.conf -f opensm.log
	await "the subnet" has 1 "SUBNET UP" opensm.log
	(($# == 0)) || has 1 "trapguard: started" opensm.log || fail "the plugin did not start"
	start listen monitor "$trapguard" listen
	await "the subscription" has 1 subscribed listen.out
}

send_traps() {
	run send leaf2 "$trapguard" send --trap 129 --port-number 1
	run send leaf2 "$trapguard" send --trap 130 --port-number 4 --count $FLOOD --rate 1000
	# ibsim logs each TrapRepress; those to other LIDs answer other traps.
	repress="lid $(sed -n 's/^sent .* lid \([0-9]*\) port .*/\1/p' send.out) got trap repress"
	await "OpenSM to take every trap" has $((FLOOD + 1)) "$repress" ibsim.out
}

# The far end of the babbling cable is the one nearer the SM.
link_disabled() {
	run query manager smpquery --Direct portinfo 0,1,4 2
	has 1 '^PhysLinkState:\.*Disabled' query.out
}

# trial NAME [LINE-FOR-OPENSM.CONF...]
trial() {
	local name=$1 before
	shift
	mkdir "$scratch/$name"
	cd "$scratch/$name"
	export IBSIM_SOCKNAME=${scratch##*/}-$name
	shown=0

	start_fabric "$@"
	before=$(wc -c <opensm.log)
	echo "Reports arriving at the subscriber:"
	send_traps
	await "the link to be disabled" link_disabled
	if (($#)); then
		await "the Reports" has $EXPECTED_REPORTS "$REPORT" listen.out
		await "the plugin's verdict" has 1 "trapguard: disabled" opensm.log
	fi
	result[$name.log]=$(($(wc -c <opensm.log) - before))
	stop listen
	show_reports
	((shown)) || echo "  (none)"
	result[$name.traps]=$(grep -c "$repress" ibsim.out)
	result[$name.once]=$(grep -E "$REPORT" listen.out | grep -c "trap 129" || true)
	result[$name.babble]=$((shown - ${result[$name.once]}))
	result[$name.link]=$(sed -n 's/^PhysLinkState:\.*//p' query.out)
}

link_enabled() {
	! link_disabled
}

# operate ARGUMENT...: runs trapguard on the SM's host, and shows it.
operate() {
	printf '\n$ trapguard %s\n' "$*"
	run query manager "$trapguard" --socket $SOCKET "$@"
	cat query.out
}

investigate() {
	printf '\n== What the operator does next\n'
	operate ports
	operate explain leaf2/4
	operate release leaf2/4
	await "the link to be enabled" link_enabled
}

row() {
	printf '%-40s %12s %12s\n' "$1" "${result[stock.$2]}" "${result[trapguard.$2]}"
}

compare() {
	printf '\n%-40s %12s %12s\n' "" stock trapguard
	row "Traps answered" traps
	row "Reports of the port that failed once" once
	row "Reports of the babbling port" babble
	row "The babbling link" link
	row "Bytes added to opensm.log" log
}

find_tools
choose_preload
scratch=$(mktemp -d --tmpdir trapguard-demo.XXXXXXXX)
scratch=$(realpath "$scratch")
trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 141' PIPE
trap 'exit 143' TERM

introduce
printf '\n== Stock OpenSM\n'
trial stock
stop_all
printf '\n== The same OpenSM, with "event_plugin_name trapguard"\n'
trial trapguard "event_plugin_name trapguard" "event_plugin_options trapguard.socket=$SOCKET"
echo "What the plugin wrote to opensm.log:"
grep -Eo 'trapguard: (noisy|disabled).*' opensm.log | sed 's/^/  /'
compare
investigate
