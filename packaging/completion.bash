# shellcheck shell=bash
# Completion for aivsim. Commands, options and chips are read from the program itself.

_aivsim() {
    local program=$1 word=$2 previous=$3 choices=
    local help=("$program" "${COMP_WORDS[1]}" --help)
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $word == -* ]]; then
        choices=$("${help[@]}" 2>/dev/null | grep -oE '^  -[^ ]*( \[ --[a-z-]+|, -[a-z-]+)?' |
            grep -oE -- ' -[a-zA-Z-]+=?')
    elif [[ $previous == --chip ]]; then
        choices=$("$program" list 2>/dev/null | awk '/ generation, / { print $1 }')
    elif [[ $previous == --* ]]; then
        choices=$("${help[@]}" 2>/dev/null | awk -v option="$previous" '$1 == option && $2 ~ /^[a-z]+\|/ { print $2 }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices//|/ }" -- "$word")
    if [[ ${COMPREPLY[*]} == *= ]]; then compopt -o nospace 2>/dev/null; fi
    return 0
}
complete -o default -F _aivsim aivsim
