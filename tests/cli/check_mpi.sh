# heddle check under mpirun, with device buffers in the calls.
# suite: full

command -v mpicxx.mpich >/dev/null || skip "MPICH is not installed"
cp "$HEDDLE_SOURCE"/tests/data/check/{cases.h,mpi.cu} .
heddle-cc -w $(mpicxx.mpich -show | grep -oE -- '-[IL][^ ]+') mpi.cu -o mpi -lmpich
fails heddle check --json report.json mpirun.mpich -n 2 ./mpi
grep -q '"status": 0' report.json || fail "it did not run to its end"
prints '^heddle: 3 errors in 8 launches of 2 processes$'
for finding in $(grep -noE 'error: [a-z-]+' mpi.cu | tr -d ' '); do
    prints "^mpi.cu:${finding%%:*}:[0-9]+: error: ${finding##*:}: "
done
