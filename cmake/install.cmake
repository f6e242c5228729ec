# What `cmake --install`, the wheel and the conda package hold. docs/installing.md shows the layout.
include(CMakePackageConfigHelpers)

# The conda environment that the libraries come from, if they come from one.
pkg_get_variable(toolchain libavutil prefix)
file(REAL_PATH ${toolchain} toolchain)
if(NOT IS_DIRECTORY ${toolchain}/conda-meta)
  set(toolchain "")
endif()

option(VIDASK_BUNDLE "Install copies of the toolchain's libraries, so that it can be deleted" ON)
option(VIDASK_FOR_OTHERS "Refuse to install a GPL library, or one whose licence is not at hand" OFF)
set(VIDASK_PYTHON_DESTINATION "" CACHE STRING "Where under the prefix to install the Python package, if anywhere")

# vidask_install(TARGET FOLDER [ARGUMENT...]): it finds its libraries by its own place. With copies of them
# installed, it forgets the toolchain.
function(vidask_install target folder)
  cmake_path(SET lib lib)
  cmake_path(RELATIVE_PATH lib BASE_DIRECTORY ${folder})
  set(rpath "$ORIGIN/${lib}:$ORIGIN/${lib}/vidask")
  # The build folder has the same layout. Otherwise CMake pads the list there with empty entries, each of which loads
  # libraries from the current folder.
  set_target_properties(${target} PROPERTIES INSTALL_RPATH ${rpath} BUILD_WITH_INSTALL_RPATH ON
                                             INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} ${ARGN} RUNTIME DESTINATION ${folder} LIBRARY DESTINATION ${folder} NAMELINK_SKIP)
  if(toolchain AND VIDASK_BUNDLE)
    set(file "\"\${root}/${folder}/$<TARGET_FILE_NAME:${target}>\"")
    install(CODE "list(APPEND binaries ${file})\nfile(RPATH_SET FILE ${file} NEW_RPATH [[${rpath}]])")
  endif()
endfunction()

# vidask_install_copy(FILE): into lib/vidask, and the file itself if it is a link.
function(vidask_install_copy file)
  cmake_path(GET file FILENAME name)
  file(REAL_PATH ${file} file)
  install(FILES ${file} DESTINATION lib/vidask RENAME ${name})
  install(CODE "list(APPEND copied [[${file}]])")
endfunction()

install(CODE [[cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE root)
               set(root "$ENV{DESTDIR}${root}")]])
vidask_install(vidask bin)
vidask_install(vidask_shared lib EXPORT vidask)
vidask_install(vidask_arrow lib/vidask)
vidask_install_copy(${tesseract_english})

if(VIDASK_PYTHON_DESTINATION)
  vidask_install(vidask_python ${VIDASK_PYTHON_DESTINATION})
  install(DIRECTORY python/vidask/ DESTINATION ${VIDASK_PYTHON_DESTINATION} PATTERN __pycache__ EXCLUDE)
  file(GLOB nanobind_licence ${nanobind_DIR}/../../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${nanobind_licence} DESTINATION share/vidask/licenses/nanobind)
  # Its licence is only at the top of its sources.
  install(FILES ${nanobind_DIR}/../ext/robin_map/include/tsl/robin_growth_policy.h
          DESTINATION share/vidask/licenses/robin-map)
endif()

# A wheel has no place where a shell or CMake would look.
if(SKBUILD)
  install(FILES packaging/_vidask_command.py DESTINATION ${SKBUILD_PLATLIB_DIR})
else()
  install(DIRECTORY include/vidask DESTINATION include)
  install(TARGETS vidask_shared LIBRARY DESTINATION lib NAMELINK_ONLY)
  install(EXPORT vidask NAMESPACE vidask:: FILE vidask-targets.cmake DESTINATION lib/cmake/vidask)
  write_basic_package_version_file(vidask-config-version.cmake COMPATIBILITY SameMinorVersion)
  install(FILES cmake/vidask-config.cmake ${PROJECT_BINARY_DIR}/vidask-config-version.cmake
          DESTINATION lib/cmake/vidask)

  install(FILES src/cli/shells/vidask.bash DESTINATION share/bash-completion/completions RENAME vidask)
  install(FILES src/cli/shells/vidask.zsh DESTINATION share/zsh/site-functions RENAME _vidask)
  install(FILES src/cli/shells/vidask.fish DESTINATION share/fish/vendor_completions.d)
endif()

install(FILES LICENSE DESTINATION share/vidask/licenses/vidask)
file(GLOB_RECURSE silero_licence ${silero_folder}/*/LICENSE)
install(FILES ${silero_licence} DESTINATION share/vidask/licenses/silero-vad)

if(toolchain)
  install(CODE "set(toolchain [[${toolchain}]])\nset(for_others ${VIDASK_FOR_OTHERS})\nset(is_bundled ${VIDASK_BUNDLE})")
  if(VIDASK_BUNDLE)
    # libcurl has the toolchain's path to these compiled in.
    vidask_install_copy(${toolchain}/ssl/cacert.pem)
    if(SKBUILD)
      find_program(patchelf patchelf REQUIRED)
    endif()
    install(CODE "set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])\nset(strip [[${CMAKE_STRIP}]])")
    install(CODE "set(patchelf [[${patchelf}]])\nset(python [[${Python_EXECUTABLE}]])")
    install(SCRIPT cmake/bundle.cmake)
  endif()
  install(SCRIPT cmake/notices.cmake)
endif()
