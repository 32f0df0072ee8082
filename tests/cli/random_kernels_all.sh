# Every kernel that has a GPU's hash, on every engine.
# suite: full
succeeds python3 -B "$HEDDLE_SOURCE/tests/fuzz/kernels/fuzz.py" 0 1000 --no-shrink --jobs "$(nproc)"
prints '^0 of 1000 kernels failed'
prints '^compared: 1000 on gpu'
