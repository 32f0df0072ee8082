heddle_library(hd_base)
