# libheddle: all run-time state, behind the CUDA API. It is never unloaded, since its threads and its signal
# handler outlive any dlclose.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(heddle SHARED ${sources})
target_link_libraries(heddle PRIVATE hd_tools hd_device hd_core ${CMAKE_DL_LIBS})
target_include_directories(heddle PUBLIC "${PROJECT_SOURCE_DIR}/include")
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(heddle PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,nodelete"
                                   "LINKER:-Bsymbolic-functions" "LINKER:--as-needed")
set_target_properties(heddle PROPERTIES SOVERSION 1 LINK_DEPENDS "${exports}")
