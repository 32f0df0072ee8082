# Random kernels give the results of the host's compiler and of a GPU. Each runs on one engine, in turn.
succeeds python3 -B "$HEDDLE_SOURCE/tests/fuzz/kernels/fuzz.py" 0 200 --rotate --no-shrink --jobs "$(nproc)"
prints '^0 of 200 kernels failed'
prints '^compared: 200 on gpu'
prints '^not SIMD code: 0 '
