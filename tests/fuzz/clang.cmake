# The preset `fuzz`: the clang that scripts/fuzz installs, on the toolchain's standard library.
file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR}/../../.toolchain toolchain)
file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR}/../../build/fuzz-tools/bin clang_folder)
file(GLOB sysroot ${toolchain}/*-conda-linux-gnu/sysroot)

set(CMAKE_CXX_COMPILER ${clang_folder}/clang++-22)
string(JOIN " " CMAKE_CXX_FLAGS_INIT
  --gcc-toolchain=${toolchain} --sysroot=${sysroot} -idirafter${toolchain}/include -pthread
  -O1 -gline-tables-only -ffunction-sections -fdata-sections -D_GLIBCXX_ASSERTIONS
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
foreach(kind EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-L${toolchain}/lib -Wl,-rpath,${toolchain}/lib")
endforeach()
