find_package(Threads REQUIRED)
heddle_library(hd_device hd_core hd_jit Threads::Threads m)
