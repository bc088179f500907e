#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Run by `trapguard demo`, as: trapguard-demo COMMAND PLUGIN KEEP
# Sends the same traps to stock OpenSM and to OpenSM with the plugin, each on an ibsim of its own.
set -euo pipefail

# shellcheck source=tools/demo/trapguard-trials.sh
source "${0%/*}/trapguard-trials"

readonly FLOOD=2000
# The single trap, and the ten that a port may send before it is noisy.
readonly EXPECTED_REPORTS=11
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

show_reports() {
	local line lines=()
	[[ ! -f listen.out ]] || mapfile -t lines < <(grep -E "$REPORT" listen.out)
	for line in "${lines[@]:shown}"; do
		echo "  $line"
	done
	shown=${#lines[@]}
}

meanwhile() {
	show_reports
}

send_traps() {
	run send leaf2 "$trapguard" send --trap 129 --port-number 1
	run send leaf2 "$trapguard" send --trap 130 --port-number 4 --count $FLOOD --rate 1000 --json
	# ibsim logs each TrapRepress; those to other LIDs answer other traps.
	repress="lid $(sent_json lid) got trap repress"
	await "OpenSM to take every trap" has $((FLOOD + 1)) "$repress" ibsim.out
}

# trial NAME [LINE-FOR-OPENSM.CONF...]
trial() {
	local name=$1 before
	shift
	shown=0

	start_fabric "$name" "$@"
	before=$(wc -c <opensm.log)
	echo "Reports arriving at the subscriber:"
	send_traps
	# That is the end of the babbling cable which is nearer the SM.
	await "the link to be disabled" port_is spine2 2 Disabled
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
	result[$name.link]=$physical
}

# operate ARGUMENT...: runs trapguard on the SM's host, and shows it.
operate() {
	printf '\n$ trapguard %s\n' "$*"
	ask_plugin "$@"
	cat query.out
}

investigate() {
	printf '\n== What the operator does next\n'
	operate ports
	operate explain leaf2/4
	operate release leaf2/4
	await "the link to come back" port_is spine2 2 Active
}

compare() {
	printf '\n%-40s %12s %12s\n' "" stock trapguard
	row "Traps answered" traps
	row "Reports of the port that failed once" once
	row "Reports of the babbling port" babble
	row "The babbling link" link
	row "Bytes added to opensm.log" log
}

set_up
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
