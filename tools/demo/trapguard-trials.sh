#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# What the demo and the rehearsal share: a strict simulator and an OpenSM for each trial, in a
# scratch folder. Sourced with the arguments COMMAND PLUGIN KEEP. The script defines topology(),
# which prints the fabric, and may change the settings below and meanwhile().

trapguard=${1:?run this as: trapguard demo}
plugin=${2:?run this as: trapguard demo}
keep=${3-}
PATH=$PATH:/usr/sbin:/sbin

sm=manager listener=monitor policy=TRUE
patience=120
# How long to wait for something that may never happen.
grace=10
ibsim_options=()

# In each trial's folder, away from any real OpenSM's. A socket's full path might be too long.
readonly SOCKET=/proc/self/cwd/trapguard.sock
# shellcheck disable=SC2034 # for the scripts
readonly REPORT='^[^ ]+ +trap [0-9]+ '
declare -A pid result
scratch=

# Called at each turn of a wait.
meanwhile() {
	:
}

fail() {
	echo "trapguard demo: $*" >&2
	[[ -z $scratch ]] || tail -n 5 ./*.out ./*.log >&2 2>/dev/null || true
	exit 1
}

progress() {
	echo "  ($*)" >&2
}

# Without the preloaded library, opensm would manage a real fabric.
find_tools() {
	command -v opensm >/dev/null || fail "opensm not found: install opensm"
	command -v ibsim >/dev/null || fail "ibsim not found: install ibsim-utils"
	command -v jq >/dev/null || fail "jq not found: install jq"
	for ibsim_rmpp in "${0%/*}/../../sim/ibsim-rmpp" "${trapguard%/*}/ibsim-rmpp"; do
		[[ ! -x $ibsim_rmpp ]] || break
	done
	[[ -x $ibsim_rmpp ]] || fail "ibsim-rmpp not found: install ibsim-rmpp"
	for umad2sim in /usr/{,local/}lib{/*,,64}/umad2sim/libumad2sim.so; do
		[[ -r $umad2sim && -z $(LD_PRELOAD=$umad2sim env true 2>&1) ]] && return
	done
	fail "no usable libumad2sim.so: install libumad2sim0"
}

# The RMPP layer keeps umad2sim from crashing at exit. It cannot be preloaded from every path.
choose_preload() {
	preload=$(LD_PRELOAD='' IBSIM_RMPP_UMAD2SIM=$umad2sim "$ibsim_rmpp" --print-preload \
		2>/dev/null) || preload=$umad2sim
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
	# The signal may have come just after a start, before its process was noted.
	jobs -p | xargs -r kill -KILL 2>/dev/null
	wait
	if [[ -n $keep ]]; then
		echo "The logs are in $scratch"
	else
		rm -rf "$scratch"
	fi
}

# await WHAT COMMAND...: polls until the command succeeds.
await() {
	local deadline=$((SECONDS + patience)) start=$SECONDS told=$SECONDS name
	until "${@:2}"; do
		for name in ibsim opensm listen; do
			[[ ! -v pid[$name] ]] || alive $name ||
				fail "$name ended while waiting for $1: $(tail -n 1 $name.out)"
		done
		if ((SECONDS >= told + 10)); then
			told=$SECONDS
			progress "still waiting for $1, after $((SECONDS - start)) s"
		fi
		((SECONDS < deadline)) || fail "gave up waiting for $1"
		meanwhile
		sleep 0.05
	done
}

# try_wait COMMAND...: as await, but gives up quietly.
try_wait() {
	local give_up_at=$((SECONDS + grace))
	await "OpenSM" true_or_late "$@"
}

true_or_late() {
	"$@" || ((SECONDS >= give_up_at))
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

# read_port NODE PORT: sets link and physical to its two states. The simulator is asked, since the
# SM may have cut itself off.
read_port() {
	local answers
	answers=$(grep -c ' physical=' console.out) || true
	echo "PortState \"$1\"[$2]" >console
	await "the simulator's console" has $((answers + 1)) ' physical=' console.out
	read -r link physical < <(
		sed -En 's/.*state=(\w+) physical=(\w+).*/\1 \2/p' console.out | tail -n 1
	)
}

# port_is NODE PORT STATE: either of the two.
port_is() {
	read_port "$1" "$2"
	[[ $link == "$3" || $physical == "$3" ]]
}

# sent_json KEY: from what `trapguard send --json` printed among its messages.
sent_json() {
	jq --raw-input "fromjson? | .$1" send.out
}

# OpenSM would go on trying for ever.
subnet_is_up() {
	has 1 "SUBNET UP" opensm.log && return
	has 1 "SM port is down" opensm.log || has 3 "Errors during initialization" opensm.log || return 1
	fail "OpenSM cannot bring the subnet up: $(grep -E -m 1 ' ERR |SM port is down' opensm.log)"
}

is_subscribed() {
	local cause
	has 1 subscribed listen.out && return
	cause=$(grep -s -m 1 'knows of no SM' listen.out) || return 1
	fail "the subnet is up without the subscriber's port: $cause"
}

# start_fabric TRIAL [LINE-FOR-OPENSM.CONF...]: leaves us in the trial's folder.
start_fabric() {
	mkdir "$scratch/$1"
	cd "$scratch/$1" || exit
	export IBSIM_SOCKNAME=${scratch##*/}-$1
	shift
	topology >fabric.topo
	printf '%s\n' "babbling_port_policy $policy" "force_log_flush TRUE" "dump_files_dir ." \
		"partition_config_file partitions.conf" "$@" >opensm.conf
	echo 'Default=0x7fff : ALL=full;' >partitions.conf

	mkfifo console
	"$ibsim_rmpp" --strict "${ibsim_options[@]}" fabric.topo >console.out 2>ibsim.out <>console &
	pid[ibsim]=$!
	await "the simulator" has 1 "@$IBSIM_SOCKNAME:ctl" /proc/net/unix
	start opensm "$sm" OSM_CACHE_DIR=. OSM_TMP_DIR=. \
		LD_LIBRARY_PATH="${plugin%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" \
		opensm -F opensm.conf -f opensm.log
	await "OpenSM to bring the subnet up" subnet_is_up
	(($# == 0)) || has 1 "trapguard: started" opensm.log || fail "the plugin did not start"
	start listen "$listener" "$trapguard" listen
	await "the subscription" is_subscribed
}

# ask_plugin ARGUMENT...: runs trapguard on the SM's host, into query.out.
ask_plugin() {
	run query "$sm" "$trapguard" --socket $SOCKET "$@"
}

# logged PATTERN: how many lines of opensm.log have it.
logged() {
	grep -c "$1" opensm.log || true
}

# is_damped TRIAL GUID/PORT: whether that cable is flapping, and routes keep off it.
is_damped() {
	[[ $1 != stock ]] || return 1
	ask_plugin ports --json --state flapping
	[[ $(jq -R --arg at "$2" 'fromjson? | any(.ports[] | select(.routed_around) | (., .peer // empty);
		"\(.guid)/\(.port)" == $at)' query.out) == true ]]
}

# swept COUNT: whether that many sweeps have ended. One that a pulled cable has caught waits for
# many time-outs and logs each, so the time to wait starts again whenever the log grows.
swept() {
	local size
	size=$(wc -c <opensm.log)
	((size == log_size)) || log_size=$size give_up_at=$((SECONDS + grace)) deadline=$((SECONDS + patience))
	has "$1" "SUBNET UP" opensm.log
}

# flap TRIAL NODE PORT GUID: pulls the cable and puts it back, and lets OpenSM follow each.
# Sets damped once routes keep off it. Each time it then turns Active, the plugin stops saying so
# until it has checked the tables again.
flap() {
	local step count sweeps log_size=0
	for step in Unlink:down ReLink:up; do
		sweeps=$(logged "SUBNET UP") count=$(logged "trapguard: ${step#*:}:")
		# shellcheck disable=SC2034 # for the scripts
		if is_damped "$1" "$4/$3"; then sweeps=-1 damped=yes; fi
		echo "${step%:*} \"$2\"[$3]" >console
		[[ $1 == stock ]] || try_wait has $((count + 1)) "trapguard: ${step#*:}:" opensm.log
		try_wait swept $((sweeps + 1))
	done
}

# row LABEL KEY: what the two trials have left in result[TRIAL.KEY].
row() {
	printf '%-40s %12s %12s\n' "$1" "${result[stock.$2]}" "${result[trapguard.$2]}"
}

set_up() {
	find_tools
	choose_preload
	scratch=$(mktemp -d --tmpdir trapguard-demo.XXXXXXXX)
	scratch=$(realpath "$scratch")
	trap clean_up EXIT
	trap 'exit 129' HUP
	trap 'exit 130' INT
	trap 'exit 141' PIPE
	trap 'exit 143' TERM
}
