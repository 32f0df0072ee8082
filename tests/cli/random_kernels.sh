# Random kernels give the same results on every engine. Each runs on one, in turn.
succeeds python3 -B "$HEDDLE_SOURCE/tests/fuzz/kernels/fuzz.py" 0 300 --rotate --no-shrink --jobs "$(nproc)"
prints '^0 of 300 kernels failed'
prints '^not SIMD code: 0 '
