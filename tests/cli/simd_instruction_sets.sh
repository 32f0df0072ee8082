# Narrower vectors give the same answers.
for program in "$HEDDLE_SOURCE"/tests/conformance/simd/*.cu; do
    heddle-cc -I "$HEDDLE_SOURCE/tests/conformance" "$program" -o program
    for isa in x86-64-v2 x86-64-v3; do
        [[ $isa != x86-64-v3 ]] || grep -qw avx2 /proc/cpuinfo || continue
        succeeds env HEDDLE_ISA=$isa HEDDLE_EXPLAIN=1 ./program
        prints ': fibers' 0
        prints ': simd 16 lanes' 0
    done
done
