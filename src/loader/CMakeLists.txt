set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports.h")
add_custom_command(OUTPUT "${exports}"
                   COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DLIBRARY=$<TARGET_FILE:heddle>" "-DOUTPUT=${exports}"
                           -P "${CMAKE_CURRENT_SOURCE_DIR}/ListExports.cmake"
                   DEPENDS heddle ListExports.cmake COMMENT "Listing libheddle's functions" VERBATIM)

add_library(heddle_loader STATIC loader.c "${exports}")
target_include_directories(heddle_loader PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(heddle_loader PRIVATE HD_LIBRARY_FOLDER="${PROJECT_BINARY_DIR}/lib"
                                                 HD_LIBRARY_NAME="$<TARGET_SONAME_FILE_NAME:heddle>")
set_target_properties(heddle_loader PROPERTIES ARCHIVE_OUTPUT_DIRECTORY
                                               "${PROJECT_BINARY_DIR}/${HEDDLE_TOOLKIT_FOLDER}/lib64")
