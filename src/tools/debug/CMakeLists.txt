# Stages gdb's scripts in the build folder's share/heddle. Target: `debugger`.

file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.py)
set(staged)
foreach(name IN LISTS names)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${name}")
  set(copy "${PROJECT_BINARY_DIR}/share/heddle/${name}")
  list(APPEND staged "${copy}")
  add_custom_command(OUTPUT "${copy}" COMMAND "${CMAKE_COMMAND}" -E copy "${source}" "${copy}"
                     DEPENDS "${source}" COMMENT "Staging ${name}" VERBATIM)
endforeach()
add_custom_target(debugger ALL DEPENDS ${staged})
add_dependencies(heddle-cli debugger)

# The scripts read the engine's state through its debug information, whatever the build type.
target_compile_options(hd_device PRIVATE -g)
