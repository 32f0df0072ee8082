heddle_library(hd_abi hd_base)
