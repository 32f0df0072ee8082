find_package(Threads REQUIRED)
heddle_library(hd_core hd_abi Threads::Threads m)
target_include_directories(hd_core PUBLIC "${PROJECT_SOURCE_DIR}/include")
