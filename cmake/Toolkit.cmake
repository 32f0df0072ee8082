# Lays out a folder in the shape of NVIDIA's toolkit, in which every name leads to Heddle. heddle-cc links
# against it, and `heddle exec` shows it to other build systems. Its links are relative, so it can be moved.

set(HEDDLE_TOOLKIT_FOLDER lib/heddle/toolkit)
set(toolkit "${PROJECT_BINARY_DIR}/${HEDDLE_TOOLKIT_FOLDER}")
file(MAKE_DIRECTORY "${toolkit}/bin" "${toolkit}/lib64/stubs" "${toolkit}/nvvm/libdevice")

function(toolkit_link name target)
  cmake_path(GET name PARENT_PATH folder)
  file(RELATIVE_PATH relative "${toolkit}/${folder}" "${PROJECT_BINARY_DIR}/${target}")
  file(CREATE_LINK "${relative}" "${toolkit}/${name}" SYMBOLIC)
endfunction()

toolkit_link(bin/nvcc bin/heddle-cc)
toolkit_link(include include)
toolkit_link(lib ${HEDDLE_TOOLKIT_FOLDER}/lib64)
foreach(name IN ITEMS libheddle.so libheddle.so.1 libnvToolsExt.so libcuda.so stubs/libcuda.so)
  toolkit_link(lib64/${name} lib/libheddle.so)
endforeach()

# The runtime is a linker script. It also offers clang's OpenMP runtime, which host code in .cu files uses,
# to links that know nothing of clang.
find_file(HEDDLE_OPENMP NAMES libomp.so.5 libomp.so PATHS "${HEDDLE_LLVM_BIN}/../lib" NO_DEFAULT_PATH)
set(openmp)
if(HEDDLE_OPENMP)
  file(REAL_PATH "${HEDDLE_OPENMP}" openmp)
  set(openmp " AS_NEEDED(\"${openmp}\")")
endif()
file(CONFIGURE OUTPUT "${toolkit}/lib64/libcudart.so" CONTENT "INPUT(libheddle.so${openmp})\n")
file(CONFIGURE OUTPUT "${toolkit}/lib64/libcudart_static.a" CONTENT "INPUT(libheddle_loader.a${openmp})\n")
foreach(name IN ITEMS libcudadevrt.a libculibos.a)
  file(CONFIGURE OUTPUT "${toolkit}/lib64/${name}" CONTENT "!<arch>\n")
endforeach()
