# Bash completion for vmduel. Commands, options, ISAs, peers and workloads are asked of the program.
# shellcheck disable=SC2207 # the completions are single words

_vmduel_names() {
    "$@" 2>/dev/null | awk 'NR > 1 && /^[a-z]/ { print $1 }'
}

# Completes LAST, the end of the word that bash will replace, from WORDS.
_vmduel_last_of() {
    local words=$1 last=$2 replaced=$3
    COMPREPLY=($(compgen -P "${replaced%"$last"}" -W "$words" -- "$last"))
}

# Completes the last part of a list such as s8:goto,r32:ta.
_vmduel_engines() {
    local program=$1 typed=$2 replaced=$3 words
    local last=${typed##*[,:]}
    if [[ $last == values=* ]]; then
        last=${last#*=} words="plain tagged"
        [[ ${COMP_WORDS[1]-} == emit ]] || words+=" counted borrowed"
    elif [[ ${typed%"$last"} == *: ]]; then
        words="switch goto tail fuse nofuse fuse= registers= check O0 O1 O2 cc= as= tos values="
        [[ ${COMP_WORDS[1]-} == emit ]] || words+=" direct guard"
    else
        words=$(_vmduel_names "$program" isa list)
        [[ ${COMP_WORDS[1]-} == emit ]] || words+=" tree ir native jit auto"
        [[ ${COMP_WORDS[1]-} != bench ]] || words+=" $(_vmduel_names "$program" peers --list)"
    fi
    _vmduel_last_of "$words" "$last" "$replaced"
}

_vmduel() {
    local program=$1 replaced=$2 line=${COMP_LINE:0:COMP_POINT} typed words
    # Bash breaks words at ':' and '=', so the line is split again, at spaces alone.
    read -ra typed <<<"${line/%" "/" ."}"
    local command=${typed[1]} before=${typed[-2]} current=${line##* }
    if ((${#typed[@]} == 2)); then
        words="--help --version $("$program" --help |
            sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p')"
    elif [[ $command == run && $line == *" -- "* ]]; then
        return # the program's own arguments
    elif [[ $before =~ ^--(on|baseline)$ || $current =~ ^--(on|baseline)= ]]; then
        _vmduel_engines "$program" "${current#--*=}" "$replaced"
        return
    elif [[ $current == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null | grep -o -- '--[a-z][a-z-]*' | sort -u)
    elif [[ $before == --sweep ]]; then
        words="fuse= registers="
    elif [[ $before == --format ]]; then
        words="json csv markdown latex"
        [[ $command != compare ]] || words="text json markdown latex"
    elif [[ $before == --metrics ]]; then
        _vmduel_last_of "code_bytes steps time" "${current##*,}" "$replaced"
        return
    elif [[ $before =~ ^(--db|--html|--input|--stats|--train|-o|--output)$ ]]; then
        return
    elif [[ $before == isa ]]; then
        words="list show source emit check mine build advise"
    elif [[ $command == isa && ${typed[2]} == advise && $before != advise ]]; then
        words="$(_vmduel_names "$program" bench --list) study all real"
    elif [[ $command == isa ]]; then
        words=$(_vmduel_names "$program" isa list)
    elif [[ $command == bench || $command == explain ]]; then
        words=$(_vmduel_names "$program" bench --list)
        [[ $command == explain ]] || words+=" study all real"
    fi
    COMPREPLY=($(compgen -W "$words" -- "$current"))
}

complete -o default -F _vmduel vmduel
