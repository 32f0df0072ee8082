heddle_library(hd_cc hd_abi)
string(REGEX MATCH "^[0-9]+" llvm_major "${HEDDLE_LLVM_VERSION}")
target_compile_definitions(hd_cc PRIVATE HD_CLANG="${HEDDLE_CLANG}" HD_LLVM_MAJOR="${llvm_major}"
                                         HD_TOOLKIT_FOLDER="${HEDDLE_TOOLKIT_FOLDER}")

add_executable(heddle-cc main.c)
target_link_libraries(heddle-cc PRIVATE hd_cc)

# `ninja toolchain` builds all that it takes to compile and run a CUDA program.
add_custom_target(toolchain)
add_dependencies(toolchain heddle-cc heddle-compiler heddle heddle_loader headers devlib)
