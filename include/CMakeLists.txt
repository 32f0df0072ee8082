# Stages the headers in the build folder's include/, where heddle-cc looks for them. Target: `headers`.

file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
list(FILTER names EXCLUDE REGEX "(^|/)(CMakeLists\\.txt|\\..*)$")

set(staged)
macro(stage source name)
  list(APPEND staged "${PROJECT_BINARY_DIR}/include/${name}")
  add_custom_command(OUTPUT "${PROJECT_BINARY_DIR}/include/${name}"
                     COMMAND "${CMAKE_COMMAND}" -E copy "${source}" "${PROJECT_BINARY_DIR}/include/${name}"
                     DEPENDS "${source}" COMMENT "Staging ${name}" VERBATIM)
endmacro()

foreach(name IN LISTS names)
  stage("${CMAKE_CURRENT_SOURCE_DIR}/${name}" "${name}")
endforeach()
stage("${PROJECT_SOURCE_DIR}/src/abi/intrinsics.h" heddle/intrinsics.h)

add_custom_target(headers ALL DEPENDS ${staged})
set(HEDDLE_STAGED_HEADERS ${staged} PARENT_SCOPE)
