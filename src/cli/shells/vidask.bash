# shellcheck shell=bash
# Completion of vidask for bash. The program itself says what may follow.
_vidask() {
  local word=${COMP_WORDS[COMP_CWORD]} words=() earlier line
  # bash takes the = of --name=value for a word.
  for earlier in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $earlier == = ]] || words+=("$earlier")
  done
  [[ $word != = ]] || word=

  COMPREPLY=()
  while IFS= read -r line; do
    if [[ $line == :files ]]; then
      compopt -o default
    else
      COMPREPLY+=("${line%% *}")
    fi
  done < <("${1/#\~\//$HOME/}" __complete "${words[@]}" "$word" 2>/dev/null)
}
complete -F _vidask vidask
