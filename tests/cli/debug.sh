# heddle debug, with real gdb: breakpoints, variables, stepping, and the threads of a block.
source "$HEDDLE_SOURCE/tests/cli/debugger"

# Breakpoints that are set before the program starts stop in device code only. Every kind of variable shows.
debug debugged.cu <<END
break reduce
break debugged.cu:$(line fill) if t == 5 && blockIdx.x == 1
tbreak $(line launch)
run
print blockDim.x
continue
info args
delete 1
continue
output {threadIdx.x, blockIdx.x, blockDim.x, gridDim.x}
output {launches, (int)weights[2], tile[4], (int)extra[3]}
step
backtrace
finish
delete
watch -l tile[40]
continue
delete
run
END
prints 'hit .*reakpoint|^Temporary breakpoint .*main' 3
prints '^[$]1 = 64$'
prints "reduce \(out=0x[0-9a-f]+, options=...\) at debugged.cu:$(line first)$" 1
prints '^options = \{scale = 10, bias = 0.5\}$'
prints '^\[CUDA kernel reduce, block \(1,0,0\), thread \(5,0,0\)\]$' 1
prints '^\{5, 1, 64, 8\}\{7, 3, 50, 6\}'
prints "^#0  scaled \(value=6, by=10\) at debugged.cu:$(line product)$"
prints '^#1 .* in reduce '
prints 'run_fibers' 0
prints '^Value returned is [$]2 = 60$'
prints '^\[CUDA kernel reduce, block \(1,0,0\), thread \(40,0,0\)\]$' 1
prints '^first = 637$'

# A step stays with its thread across a barrier, though every other thread passes a breakpoint meanwhile.
debug debugged.cu <<END
break debugged.cu:$(line barrier) if threadIdx.x >= 5
run
info cuda threads
cuda thread 40
cuda thread 2
output {t, (int)threadIdx.x}
cuda apply output 100 + t
cuda thread 64
cuda thread 5
step
next
print mirror
cuda thread 20
next
next
print mirror
delete
cuda advance block 5 thread 9
print mirror
info cuda kernels
next
next
next
continue
END
prints 'hit Breakpoint' 1
prints "^ +\(0,0,0\) +\(0,0,0\) to \(4,0,0\) +5 +at a barrier +debugged.cu:$(line barrier)$"
prints '^[*] +\(0,0,0\) +\(5,0,0\) +1 +running '
prints '^ +\(0,0,0\) +\(6,0,0\) to \(63,0,0\) +58 +not started$'
prints '^Thread \(40,0,0\) has not started'
prints '^\{2, 2\}'
prints 'thread \(([0-5]),0,0\): 10\1$' 6
prints '^There is no thread \(64,0,0\): the size is \(64,1,1\)'
prints '^[$]1 = 580$'
prints '^[$]2 = 430$'
prints '^[$]3 = 590$'
prints '^[*] reduce: grid \(8,1,1\), block \(64,1,1\)'
prints '^\[CUDA block \(5,0,0\), thread \(9,0,0\) has ended\]$'
prints '^No CUDA thread is running'
prints '^first = 637$'

# A program built without -G has lines and CUDA's own variables.
heddle-cc -O2 debugged.cu -o plain
debug ./plain <<END
break debugged.cu:$(line after) if blockIdx.x == 2 && threadIdx.x == 33
info cuda threads
run
END
prints '^No kernel is running'
prints '^\[CUDA kernel reduce, block \(2,0,0\), thread \(33,0,0\)\]$'

fails heddle debug ./absent
prints 'cannot run ./absent'
fails heddle debug ./plain -ex
prints '^usage: '
HEDDLE_GDB=no-such-gdb fails heddle debug ./plain
prints 'cannot run no-such-gdb'
