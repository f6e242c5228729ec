cmake_minimum_required(VERSION 3.29)
project(vidask VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(support_folder ${PROJECT_BINARY_DIR}/lib/vidask) # As in base/installation.h.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
add_link_options(LINKER:--as-needed)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/layers.cmake)

add_subdirectory(src/base)

add_subdirectory(src/formats)
add_subdirectory(src/arrow)

add_subdirectory(src/net)

add_subdirectory(src/media)

add_subdirectory(src/kernels)

add_subdirectory(src/nn)

add_subdirectory(src/models)

add_subdirectory(src/store)

add_subdirectory(src/timeline)

add_subdirectory(src/answer)

add_subdirectory(src/library)

add_subdirectory(src/eval)

add_subdirectory(src/curate)

add_subdirectory(src/api)

add_subdirectory(src/server)

include(cmake/library.cmake)

add_subdirectory(src/cli)

add_subdirectory(python)

include(cmake/install.cmake)

option(BUILD_TESTING "Build the tests and the benchmarks" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  # Tests spend their time in these layers. Optimising the others would add more to the build than it takes off the run.
  foreach(layer base kernels nn media timeline)
    target_compile_options(vidask_${layer} PRIVATE -O1)
  endforeach()
endif()
