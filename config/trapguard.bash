# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# shellcheck shell=bash
# Bash completion for trapguard(8). Commands, options and their values come from the command itself.
# Anyone with a node can choose its name, so nothing here goes through eval or compgen -W.
# The functions share the local variables of _trapguard.

# Sets `words` to the words of $1 without their quoting, and `quote` to a quote left open.
# COMP_WORDS will not do: it keeps the quoting, and splits at = and :.
_trapguard_split() {
	local line=$1 word='' begun='' char i
	words=() quote=''
	for ((i = 0; i < ${#line}; i++)); do
		char=${line:i:1}
		if [[ $char == "$quote" ]]; then
			quote=''
		elif [[ $char == \\ && (! $quote || $quote${line:i+1:1} == \"[\"\\\$\`]) ]]; then
			i=$((i + 1)) word+=${line:i:1}
		elif [[ ! $quote && $char == [\"\'] ]]; then
			quote=$char
		elif [[ ! $quote && $char == [[:space:]] ]]; then
			[[ ! $begun ]] || words+=("$word")
			word='' begun=''
			continue
		else
			word+=$char
		fi
		begun=yes
	done
	words+=("$word")
}

# Offers those arguments that go on from `cur`, quoted for the place where readline puts them.
_trapguard_offer() {
	local text
	for text; do
		[[ $text == "$cur"* ]] || continue
		text=$lead$text
		text=${text:${#kept}}
		case $quote in
		\') text=${text//\'/\'\\\'\'} ;;
		\")
			text=${text//\\/\\\\} text=${text//\"/\\\"} text=${text//\$/\\\$}
			text=${text//\`/\\\`} text=${text//!/\"\\!\"}
			;;
		*) [[ ! $text ]] || printf -v text %q "$text" ;;
		esac
		COMPREPLY+=("$text")
	done
}

# Sets `commands`, `operands`, `long`, and `takes` by option, from a help text.
_trapguard_read_help() {
	local line name option='^  ((-[[:alnum:]]), )?(--[a-z-]+)(=([^ ]+))?'
	commands=() operands=() long=() takes=()
	while IFS= read -r line; do
		if [[ $line =~ $option ]]; then
			long+=("${BASH_REMATCH[3]}")
			for name in "${BASH_REMATCH[3]}" "${BASH_REMATCH[2]:--}"; do
				takes[$name]=${BASH_REMATCH[5]}
			done
		elif [[ $line == '  trapguard '*'[OPTION...]'* ]]; then
			read -ra operands <<<"${line#*'[OPTION...]'}"
		elif [[ $line =~ ^\ \ ([a-z][a-z-]*)\ \  ]]; then
			commands+=("${BASH_REMATCH[1]}")
		fi
	done < <("$program" "$@" 2>/dev/null)
	takes[-]=''
}

# Prints the GUID, port and name, still in JSON's quoting, of the ends of the worst cables.
_trapguard_ends() {
	local only=() end='"guid": ?"(0x[0-9a-f]+)",[^{}]{0,80}"port": ?([0-9]+), ?'
	end+='"name": ?"(([^"\\]|\\.)*)"'
	case $command in
	release) only=("--state=disabled,drained,flapping,errors,rebooting") ;;
	accept) only=("--state=down,miswired,degraded") ;;
	esac
	TRAPGUARD_TIMEOUT=${TRAPGUARD_TIMEOUT:-2s} "$program" ports --json --limit=1000 \
		"${only[@]}" "${reach[@]}" 2>/dev/null | LC_ALL=C command grep -oE "$end" |
		LC_ALL=C command sed -E "s/^$end\$/\\1 \\2 \\3/" | LC_ALL=C command sort -u
}

# Sets `labels` by GUID/PORT. They are offered only after a second slash, to keep the list short.
_trapguard_labels() {
	local port guid label
	[[ $cur =~ /[0-9]+/[0-9/]*$ ]] || return 0
	while IFS=, read -r _ port guid label; do
		labels[$guid/$port]=${label#\"}
	done < <(TRAPGUARD_TIMEOUT=${TRAPGUARD_TIMEOUT:-2s} "$program" ports --csv --all --limit=1000 \
		"${reach[@]}" 2>/dev/null | LC_ALL=C command grep -oE ',[0-9]+,0x[0-9a-f]+,"[0-9/]+')
}

# A port goes by its GUID if its name is shared, not plain ASCII, or could pass for a number.
_trapguard_ports() {
	local guid port name end ends
	local -A owner=() labels=()
	_trapguard_labels
	mapfile -t ends < <(_trapguard_ends)
	for end in "${ends[@]}"; do
		guid=${end%% *} name=${end#* * } name=n${name,,}
		[[ ${owner[$name]:-$guid} == "$guid" ]] || guid=many
		owner[$name]=$guid
	done
	for end in "${ends[@]}"; do
		guid=${end%% *} port=${end#* } port=${port%% *} name=${end#* * } end=n${name,,}
		if [[ $cur == 0* || ${owner[$end]} == many || $name != [[:alpha:]]* ||
			${name//\\\"/} == *[\\[:cntrl:]]* || ${name//:/} =~ ^[[:xdigit:]]{16}$ ]]; then
			name=$guid
		fi
		_trapguard_offer "${name//\\\"/\"}/${labels[$guid/$port]:-$port}"
	done
}

# Offers the next member of a list with commas.
_trapguard_list() {
	local last=${cur##*,}
	lead+=${cur%"$last"} cur=$last
	_trapguard_offer "$@"
}

# Completes what the help calls $1; $2 is the option that takes it.
_trapguard_value() {
	local values=() text
	case ${1#[} in
	FILE* | PATH* | DUMP) compopt -o default ;;
	DIR* | FOLDER*) compopt -o dirnames ;;
	PORT* | HOST\|PORT*) _trapguard_ports ;;
	COMMAND*) _trapguard_offer "${all_commands[@]}" ;;
	DURATION*) _trapguard_offer 10m 1h 1d off ;;
	WHEN) _trapguard_offer 10m 1h now today yesterday ;;
	CMD)
		mapfile -t values < <(compgen -c -- "$cur")
		_trapguard_offer "${values[@]}"
		;;
	STATE* | KIND* | TRAP*)
		# The refusal of a wrong value lists the right ones.
		text=$("$program" "$command" "$2" '?' 2>&1)
		text=${text/ or /, } text=${text/, with commas between/}
		[[ $text =~ takes\ (any\ of\ )?([a-z0-9, -]+),\ not ]] &&
			read -ra values <<<"${BASH_REMATCH[2]//,/}"
		_trapguard_list "${values[@]}"
		;;
	*)
		if [[ $2 == -C || $2 == --ca ]]; then
			mapfile -t values < <(command ls /sys/class/infiniband 2>/dev/null)
			_trapguard_offer "${values[@]}"
		fi
		;;
	esac
}

# Goes through the finished words. Sets `command`, `position` among its operands, `pending` to an
# option that awaits its value, `ended` after --, and `reach` to the options that find the plugin.
_trapguard_walk() {
	local word
	for word in "${words[@]:1:${#words[@]}-2}"; do
		if [[ ! $pending && ! $ended && $word == --*=* ]]; then
			pending=${word%%=*} word=${word#*=}
		fi
		if [[ $pending ]]; then
			[[ $pending != --socket && $pending != --node-name-map ]] ||
				reach+=("$pending=${word/#\~\//$HOME/}")
			pending=''
		elif [[ ! $ended && $word == -- ]]; then
			ended=yes
		elif [[ ! $ended && $word == -?* ]]; then
			[[ $word == --* ]] || word=-${word: -1}
			[[ ! ${takes[$word]-} ]] || pending=$word
		elif [[ $command ]]; then
			position=$((position + 1))
		else
			[[ " ${all_commands[*]} " == *" $word "* ]] || return 1
			command=$word ended=''
			_trapguard_read_help help "$command"
		fi
	done
}

_trapguard() {
	local words quote kept cur lead='' program commands all_commands operands long
	local command='' position=0 pending='' ended='' reach=() line=${COMP_LINE:0:COMP_POINT}
	local -A takes
	COMPREPLY=()

	# Readline replaces only $2, and keeps the part of the word before it.
	_trapguard_split "${line%"$2"}"
	kept=${words[-1]}
	_trapguard_split "$line"
	cur=${words[-1]} program=${1/#\~\//$HOME/}

	_trapguard_read_help --help
	all_commands=("${commands[@]}")
	_trapguard_walk || return 0
	if [[ ! $pending && ! $ended && $cur == --*=* ]]; then
		pending=${cur%%=*} lead=${cur%%=*}= cur=${cur#*=}
	fi
	if [[ $pending ]]; then
		[[ ! ${takes[$pending]-} ]] || _trapguard_value "${takes[$pending]}" "$pending"
	elif [[ $cur != -* && ${operands[0]-} == *PORT*...* ]] && ((position)); then
		_trapguard_ports
		_trapguard_value "${operands[1]-none}" ''
	elif [[ ! $ended && $cur == -* ]] || ((position >= ${#operands[@]})); then
		_trapguard_offer "${long[@]}"
	else
		_trapguard_value "${operands[position]}" ''
	fi
	return 0
}

complete -F _trapguard trapguard
