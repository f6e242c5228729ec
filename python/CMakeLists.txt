# The package `vidask`, ready to import from the folder python/ of the build.
option(VIDASK_PYTHON "Build the Python module, for the Python that CMake finds" OFF)

if(NOT VIDASK_PYTHON)
  # The tests' own Python, once it has been installed. A sanitized module would not load into it.
  set(tools ${PROJECT_SOURCE_DIR}/build/test-tools)
  file(GLOB tools_nanobind CONFIGURE_DEPENDS ${tools}/lib/python3.*/site-packages/nanobind/__init__.py)
  if(NOT tools_nanobind OR CMAKE_CXX_FLAGS MATCHES -fsanitize)
    return()
  endif()
  set(Python_EXECUTABLE ${tools}/bin/python)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# nanobind's own sources shadow names.
add_compile_options(-Wno-shadow)
# Debian's pyconfig.h includes one from /usr/include, where a compiler with a sysroot of its own does not look.
list(GET Python_INCLUDE_DIRS 0 python_headers)
add_compile_options(-idirafter${python_headers}/..)
# One build serves Python 3.12 and later. For 3.11, nanobind builds for that version alone.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(vidask_python STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(vidask_python PRIVATE vidask::vidask Threads::Threads)
set(package ${CMAKE_CURRENT_BINARY_DIR}/vidask)
set_target_properties(vidask_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS vidask/*.py vidask/*.pyi vidask/py.typed)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
