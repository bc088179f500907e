#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Run by `trapguard demo FILE`, as:
#   trapguard-rehearsal COMMAND PLUGIN KEEP POLICY "TRAPS FLAPS" OPTIONS-LINE TOPOLOGY IBSIM-SIZES
#       "NODES LISTENER SM SM-PORT SM-IN-WORDS"
#       "NODE PORT FAR-NODE FAR-PORT GUID CABLE-IN-WORDS"...
# Raises the same storm on two copies of a site's fabric, without and with the plugin.
set -euo pipefail

# shellcheck source=tools/demo/trapguard-trials.sh
source "${0%/*}/trapguard-trials"

policy=${4:?run this as: trapguard demo} options=$6 topology_file=$7
read -r traps flaps <<<"$5"
read -ra ibsim_options <<<"$8"
read -r nodes listener sm sm_port sm_words <<<"$9"
cables=("${@:10}")

patience=$((patience + nodes / 4))
grace=$((grace + nodes / 50))
readonly DISABLED_AT=251

topology() {
	cat "$topology_file"
}

# pick INDEX: sets the variables that the functions below go by.
pick() {
	read -r node port far_node far_port guid _ <<<"${cables[$1]}"
	words=${cables[$1]#* * * * * }
}

link_disabled() {
	port_is "$node" "$port" Disabled || port_is "$far_node" "$far_port" Disabled
}

# A link that is off raises no more traps.
sender_done() {
	ended send || link_disabled
}

# Sends what is still due, and succeeds if nothing is then. A large fabric's SM is silent while it
# routes, so this may take several tries.
send_rest() {
	local count
	start send "$node" "$trapguard" send --trap 130 --port-number "$port" \
		--count $((traps - sent)) --rate 1000 --json
	patience=$((patience + traps / 100)) await "the traps" sender_done
	stop send
	count=$(sent_json sent)
	[[ -n $count ]] || grep -q 'no SM answers' send.out || link_disabled || fail "send failed"
	sent=$((sent + ${count:-0}))
	((sent == traps)) || link_disabled
}

# Sets verdict and why, from the plugin's record of the port.
read_verdict() {
	ask_plugin ports --json
	IFS=$'\t' read -r verdict why < <(jq --raw-input --raw-output --arg guid "$guid" \
		--argjson port "$port" 'fromjson? | .ports
		| map(select(.guid == $guid and .port == $port))[0]
		// map(select(.flaps > 0 and .peer.guid == $guid and .peer.port == $port))[0]
		// {state: "unheard"}
		| [select(.chronic) | "chronic"] as $chronic
		| [select(.routed_around and .state != "disabled") | "routed around"] as $routed
		| (if .state == "quiet" then .causes[0] // .state else .state end) + "\t"
		+ ($chronic + $routed + [.reason // empty] | join(", "))' query.out)
}

confirmed() {
	read_verdict
	[[ -z $damped || $verdict != flapping || $why == *"routed around"* ]]
}

decided() {
	read_verdict
	[[ $verdict == held ]] || { [[ $verdict == disabled ]] && link_disabled; }
}

# An SM on a switch is at port 0, which never goes down.
sm_unplugged() {
	port_is "$sm" "$sm_port" Down
}

# babble TRIAL: sets sent, verdict and why.
babble() {
	sent=0 verdict="cut off" why="" damped=
	sm_unplugged || try_wait send_rest
	((sent)) || return 0
	verdict="left up"
	if [[ $policy == TRUE ]] && ((sent >= DISABLED_AT)); then
		if [[ $1 == stock ]]; then try_wait link_disabled; else try_wait decided; fi
	fi
	judge "$1"
}

# keep_flapping TRIAL: likewise.
keep_flapping() {
	verdict="left up" why="" damped=
	for ((sent = 0; sent < flaps; sent++)); do
		if link_disabled; then break; fi
		flap "$1" "$node" "$port" "$guid"
	done
	judge "$1"
}

# judge TRIAL
judge() {
	[[ $1 == stock ]] || try_wait confirmed
	if link_disabled; then
		verdict=disabled
		result[$1.disabled]=$((${result[$1.disabled]} + 1))
	fi
}

# storm TRIAL
storm() {
	local i
	result[$1.disabled]=0
	for i in "${!cables[@]}"; do
		pick "$i"
		if ((flaps)); then
			keep_flapping "$1"
			echo "  $words: $sent flaps, $verdict"
		else
			babble "$1"
			echo "  $words: $sent traps, $verdict"
		fi
		result[$1.$i]=$verdict
		result[$1.why.$i]=$why
	done
}

count_reachable() {
	reachable=1
	! sm_unplugged || return 0
	run query "$sm" ibnetdiscover --list
	reachable=$(grep -Ec '^(Switch|Ca|Router)' query.out)
}

# trial NAME [LINE-FOR-OPENSM.CONF...]
trial() {
	local before
	progress "starting the simulator and OpenSM"
	start_fabric "$@"
	progress "the subnet is up"
	before=$(wc -c <opensm.log)
	storm "$1"
	result[$1.log]=$(($(wc -c <opensm.log) - before))
	result[$1.sweeps]=$(($(logged "SUBNET UP") - 1))
	progress "counting the nodes that are left"
	count_reachable
	result[$1.nodes]=$reachable
	stop listen
	result[$1.reports]=$(grep -Ec "$REPORT" listen.out || true)
	stop_all
}

# outcome STOCK TRAPGUARD CABLE
outcome() {
	printf '%-9s %-9s %s\n' "$@"
}

compare() {
	local i
	printf '\n== What became of each cable\n'
	outcome stock trapguard cable
	for i in "${!cables[@]}"; do
		pick "$i"
		why=${result[trapguard.why.$i]}
		outcome "${result[stock.$i]}" "${result[trapguard.$i]}" "$words${why:+: $why}"
	done
	printf '\n%-40s %12s %12s\n' "" stock trapguard
	row "Links disabled" disabled
	row "Nodes that the SM still reaches" nodes
	row "Heavy sweeps" sweeps
	row "Reports to the subscriber" reports
	row "Bytes added to opensm.log" log
}

command -v ibnetdiscover >/dev/null || fail "ibnetdiscover not found: install infiniband-diags"
set_up
cat <<-END
	A simulated copy of the fabric: $nodes nodes, with babbling_port_policy $policy.
	OpenSM runs on $sm_words.
END
if ((flaps)); then
	echo "Cables that flap, one after another: ${#cables[@]}, with $flaps losses of link each."
else
	echo "Ports that babble, one after another: ${#cables[@]}, with up to $traps of trap 130 each."
fi
printf '\n== Stock OpenSM\n'
trial stock
printf '\n== The same OpenSM, with "event_plugin_name trapguard"\n'
trial trapguard "event_plugin_name trapguard" "$options"
compare
