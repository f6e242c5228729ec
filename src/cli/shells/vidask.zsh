#compdef vidask
# Completion of vidask for zsh. The program itself says what may follow.
_vidask() {
  local -a earlier=("${(@Q)words[2,CURRENT-1]}") lines
  if compset -P 1 '--*='; then earlier+=("${IPREFIX%=}"); fi
  lines=(${(f)"$(${(Q)${~words[1]}} __complete "${earlier[@]}" "$PREFIX" 2>/dev/null)"})

  if [[ $lines[1] == :files ]]; then
    _files
  else
    lines=("${(@)lines/ /:}")
    _describe vidask lines
  fi
}

# From a folder of $fpath, this file is the function's first call.
if [[ $funcstack[1] == _vidask ]]; then _vidask; else compdef _vidask vidask; fi
