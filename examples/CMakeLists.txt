# Each folder NAME with a NAME.cu builds to examples/NAME, by the heddle-cc of this build.
file(GLOB common CONFIGURE_DEPENDS common/*.h)
file(GLOB sources CONFIGURE_DEPENDS */*.cu)
set(warnings -Wall,-Wextra)
if(HEDDLE_WERROR)
  string(APPEND warnings ,-Werror)
endif()

add_custom_target(examples ALL)
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  set(program "${PROJECT_BINARY_DIR}/examples/${name}")
  add_custom_command(
    OUTPUT "${program}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/examples"
    COMMAND heddle-cc -O2 -Xcompiler ${warnings} "${source}" -o "${program}"
    DEPENDS "${source}" ${common} heddle-cc heddle-compiler "${PROJECT_BINARY_DIR}/lib/heddle/devlib.bc" toolchain
    COMMENT "Building example ${name}"
    VERBATIM)
  add_custom_target(example_${name} DEPENDS "${program}")
  add_dependencies(examples example_${name})
endforeach()
