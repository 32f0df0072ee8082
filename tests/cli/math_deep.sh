# The math library's unit tests again, on many more inputs.
# suite: full

succeeds "$HEDDLE_BUILD/tests/unit/math_accuracy" 200000
succeeds "$HEDDLE_BUILD/tests/unit/math_intrinsics" 3000000
