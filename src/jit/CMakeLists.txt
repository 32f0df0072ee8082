heddle_library(hd_jit hd_abi)
