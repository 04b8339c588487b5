# shellcheck shell=bash
# Completion for aivsim. Commands, options and chips are read from the program itself.

_aivsim() {
    local program=$1 word=$2 previous=$3 choices=
    local help=("$program" "${COMP_WORDS[1]}" --help)
    # Bash makes three words of --chip=95.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $word == -* ]]; then
        choices=$("${help[@]}" 2>/dev/null | grep -oE '^  -[^ ]*( \[ --[a-z-]+|, -[a-z-]+)?' |
            grep -oE -- ' -[a-zA-Z-]+=?')
    elif [[ $previous == --chip ]]; then
        choices=$("$program" list 2>/dev/null | awk '/ generation, / { print $1 }')
    else
        # The help spells out what may follow an option or a command, as in "--auto-sync on|off".
        choices=$("${help[@]}" 2>/dev/null | awk -F '[ =]+' -v previous="$previous" '
            { for (i = 1; i < NF; ++i) if ($i == previous && $(i + 1) ~ /^[a-z]+\|/) print $(i + 1) }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices//|/ }" -- "$word")
    if [[ ${COMPREPLY[*]} == *= ]]; then compopt -o nospace 2>/dev/null; fi
    return 0
}
complete -o default -F _aivsim aivsim
