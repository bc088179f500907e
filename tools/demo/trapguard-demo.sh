#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Run by `trapguard demo`, as: trapguard-demo COMMAND PLUGIN KEEP
# Sends the same traps to stock OpenSM and to OpenSM with the plugin, each on an ibsim of its own.
set -euo pipefail

# shellcheck source=tools/demo/trapguard-trials.sh
source "${0%/*}/trapguard-trials"

readonly FLOOD=2000 FIRST_BURST=20 NOISY_AT=11
readonly FLAPS=5
readonly LEAVES=24 HOSTS=24
# The single trap, and the ten that a port may send before it is noisy.
readonly EXPECTED_REPORTS=11
shown=0

# leaf NUMBER HOST...: its uplinks come after its hosts.
leaf() {
	local number=$1 port
	shift
	for ((port = 1; port <= $#; port++)); do
		printf 'Hca 1 "%s"\n[1] "leaf%d"[%d]\n\n' "${!port}" "$number" $port
	done
	printf 'Switch %d "leaf%d"\n' $(($# + 2)) "$number"
	for ((port = 1; port <= $#; port++)); do
		printf '[%d] "%s"[1]\n' $port "${!port}"
	done
	printf '[%d] "spine%d"[%d]\n' $(($# + 1)) 1 "$number" $(($# + 2)) 2 "$number"
	echo
}

topology() {
	local number hosts spine
	leaf 1 manager monitor
	leaf 2 node1 node2
	for ((number = 3; number <= LEAVES; number++)); do
		mapfile -t hosts < <(seq -f "node$number-%g" $HOSTS)
		leaf $number "${hosts[@]}"
	done
	for spine in 1 2; do
		printf 'Switch %d "spine%d"\n' $LEAVES $spine
		for ((number = 1; number <= LEAVES; number++)); do
			printf '[%d] "leaf%d"[%d]\n' $number $number $(((number > 2 ? HOSTS : 2) + spine))
		done
		echo
	done
	echo 'do PerformanceSet "leaf2"[4] PortCounters.SymbolErrorCounter=4211'
	echo 'do PerformanceSet "leaf2"[4] PortCounters.ExcessiveBufferOverrunErrors=15'
}

introduce() {
	cat <<-END
		A simulated fat tree: each of $LEAVES leaves has an uplink to spine1 and to spine2.
		OpenSM runs with babbling_port_policy TRUE, and "trapguard listen" subscribes to it.
		Port 1 of leaf2 fails once (trap 129). Then its uplink, port 4, babbles ($FLOOD of trap 130).
		The simulator gives that port some errors on its counters too.
		Last, an uplink of leaf3 flaps: it loses its link $FLAPS times.
	END
}

# count_routes KEY: from host to host, that the switches' own tables send towards leaf2/4.
count_routes() {
	run query "$sm" dump_fts
	result[$1]=$(awk -F "[ ']+" '
		/^Unicast/ { at = $NF; gsub(/[():]/, "", at) }
		/Channel Adapter/ { exit_of[at, $1] = $2 + 0; host[$1] = $(NF - 1); last[at] = 0 }
		END {
			for (lid in host)
				for (leaf in last)
					if (leaf ~ /^leaf/ && host[lid] ~ /^node[12]$/ && leaf != "leaf2") {
						hosts = leaf == "leaf1" ? 2 : '$HOSTS'
						routes += hosts * (exit_of[leaf, lid] == hosts + 2)
					} else if (leaf == "leaf2") {
						routes += 2 * (exit_of[leaf, lid] == 4)
					}
			print routes + 0
		}' query.out)
}

# logged_at PATTERN [NUMBER [NEXT]]: when that line of opensm.log was written, in microseconds; or
# the first line after it that matches NEXT. It fails if there is none.
logged_at() {
	local month day time microseconds
	read -r month day time microseconds _ < <(awk -v first="$1" -v count="${2:-1}" -v next_="${3-}" \
		'(seen += $0 ~ first) >= count && $0 ~ next_ { print; exit }' opensm.log) &&
		date -d "$month $day $time.$microseconds" +%s%6N
}

# Stock has only begun to send its tables when it logs them as configured.
has_rerouted() {
	ended=$(logged_at num:130 $NOISY_AT "tables configured") &&
		[[ $(logged_at num:130 $NOISY_AT "SUBNET UP") ]]
}

# Sets `ended` once the switches have confirmed it.
is_routed_around() {
	ask_plugin ports --json
	ended=$(jq -Rr 'fromjson? | .ports[] | select(.routed_around) | .left.time' query.out)
	[[ $ended ]]
}

# time_rerouting TRIAL
time_rerouting() {
	local began ended
	if [[ $1 == stock ]]; then
		await "the sweep" has_rerouted
		began=$(logged_at num:130 $NOISY_AT)
	else
		await "the detours" is_routed_around
		began=$(logged_at "trapguard: noisy") ended=$(($(date -d "$ended" +%s%6N) + 999))
	fi
	result[$1.time]=$(((ended - began + 999) / 1000))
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

babble() {
	run send leaf2 "$trapguard" send --trap 130 --port-number 4 --count "$1" --rate 1000 --json
}

# send_traps TRIAL
send_traps() {
	count_routes "$1.before"
	run send leaf2 "$trapguard" send --trap 129 --port-number 1
	babble $FIRST_BURST
	time_rerouting "$1"
	count_routes "$1.after"
	babble $((FLOOD - FIRST_BURST))
	# ibsim logs each TrapRepress; those to other LIDs answer other traps.
	repress="lid $(sent_json lid) got trap repress"
	await "OpenSM to take every trap" has $((FLOOD + 1)) "$repress" ibsim.out
}

# keep_flapping TRIAL
keep_flapping() {
	local i guid sweeps
	sweeps=$(logged "SUBNET UP")
	run query leaf3 smpquery -D nodeinfo 0
	guid=$(sed -n 's/^PortGuid:\.*//p' query.out)
	for ((i = 1; i <= FLAPS; i++)); do
		flap "$1" leaf3 $((HOSTS + 1)) "$guid"
	done
	result[$1.sweeps]=$(($(logged "SUBNET UP") - sweeps))
}

# trial NAME [LINE-FOR-OPENSM.CONF...]
trial() {
	local name=$1 before
	shift
	shown=0 damped=

	start_fabric "$name" "$@"
	before=$(wc -c <opensm.log)
	echo "Reports arriving at the subscriber:"
	send_traps "$name"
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
	keep_flapping "$name"
}

# operate ARGUMENT...: runs trapguard on the SM's host, and shows it.
operate() {
	printf '\n$ trapguard %s\n' "$*"
	ask_plugin "$@"
	cat query.out
}

detour_is_listed() {
	operate ports >ports.out
	[[ -z $damped ]] || has 1 "flapping .*routed around" ports.out
}

investigate() {
	printf '\n== What the operator does next\n'
	try_wait detour_is_listed
	cat ports.out
	operate explain leaf2/4
	operate release leaf2/4
	await "the link to come back" port_is spine2 2 Active
}

compare() {
	printf '\n%-40s %12s %12s\n' "" stock trapguard
	row "Traps answered" traps
	row "Reports of the port that failed once" once
	row "Reports of the babbling port" babble
	row "Routes over that link at first" before
	row "Routes over it once it is noisy" after
	row "Milliseconds to reroute, from trap $NOISY_AT" time
	row "The babbling link" link
	row "Bytes added to opensm.log" log
	row "Sweeps for $FLAPS flaps of a link" sweeps
}

command -v dump_fts >/dev/null || fail "dump_fts not found: install infiniband-diags"
set_up
introduce
printf '\n== Stock OpenSM\n'
trial stock
stop_all
printf '\n== The same OpenSM, with "event_plugin_name trapguard"\n'
trial trapguard "event_plugin_name trapguard" "event_plugin_options trapguard.socket=$SOCKET"
echo "What the plugin wrote to opensm.log:"
grep -Eo 'trapguard: (noisy|disabled|flapping).*' opensm.log | sed 's/^/  /'
compare
investigate
