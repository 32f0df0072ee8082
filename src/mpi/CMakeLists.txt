# What `heddle check` preloads. It goes into every process, also into those built without sanitizers.
add_library(heddle-mpi MODULE hooks.c)
target_compile_options(heddle-mpi PRIVATE -fno-sanitize=all -fno-optimize-sibling-calls) # stacks must show the call
target_link_options(heddle-mpi PRIVATE -fno-sanitize=all)
target_link_libraries(heddle-mpi PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(heddle-mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/heddle")
add_dependencies(toolchain heddle-mpi)
