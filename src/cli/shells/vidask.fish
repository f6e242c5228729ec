# Completion of vidask for fish. The program itself says what may follow.
function __vidask_complete
    set -l words (commandline --cut-at-cursor --current-process --tokenize)
    set -l word "$(commandline --cut-at-cursor --current-token)"
    set -l option ''
    if string match --quiet --regex -- '^--[^=]+=' $word
        set -l parts (string split --max 1 -- = $word)
        set --append words $parts[1]
        set option $parts[1]=
        set word $parts[2]
    end

    set -l program (string replace --regex -- '^~/' $HOME/ $words[1])
    set -l lines ($program __complete $words[2..] $word 2>/dev/null)
    if test "$lines[1]" = :files
        set lines (__fish_complete_path $word)
    else
        set lines (string replace -- ' ' \t $lines)
    end
    string join -- \n $option$lines
end
complete --command vidask --no-files --arguments '(__vidask_complete)'
