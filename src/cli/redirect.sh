#!/bin/sh
# make's shell under `heddle exec`: /bin/sh, for which the usual places of NVIDIA's toolkit lead to Heddle's.
toolkit=${0%/share/*}
before='(^|[^[:alnum:]_./-]|-[IL]|-isystem)'
place='(/usr/local|/opt)/cuda(-[0-9.]+)?/+(targets/[^/]+/)?'
part='(bin/nvcc|include|lib|lib64)\b'

for argument; do
    shift
    case $argument in
    */cuda*)
        replacement=$(printf '%s' "$toolkit" | sed 's/[\\&#]/\\&/g')
        argument=$(printf '%s' "$argument" | sed -E "s#$before$place$part#\\1$replacement/\\5#g")
        ;;
    esac
    set -- "$@" "$argument"
done
exec /bin/sh "$@"
