# heddle profile counts what Nsight Compute does, as SIMD code.
data=$HEDDLE_SOURCE/tests/data/profile
HEDDLE_EXPLAIN=1 succeeds heddle profile --json profile.json "$data/kernels.cu"
prints ': fibers, ' 0
prints 'kernels.cu:[0-9]+: search: scattered read of global memory'
python3 "$data/checks.py" counts profile.json "$data/counts.tsv"

# The manual's example.
succeeds heddle profile "$HEDDLE_SOURCE/examples/transpose/transpose.cu"
prints ': right$' 3
prints 'transpose.cu:11: naive: write of global memory with lanes 4096 bytes apart'
prints 'transpose.cu:20: tiled: column read of tile\[32\]\[32\]: 32-way bank conflict; pad rows to 33'
prints 'transpose.cu:[0-9]+: ' 2
