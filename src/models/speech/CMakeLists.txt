# The voice detector's weights come from their makers' package (MIT), and are compiled into the program.
set(lock ${PROJECT_SOURCE_DIR}/cmake/downloads.lock)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lock})
file(STRINGS ${lock} entry REGEX "^silero-vad ")
separate_arguments(entry)
list(GET entry 1 sha256)
list(GET entry 2 address)
cmake_path(GET address FILENAME package_name)
set(package ${PROJECT_BINARY_DIR}/downloads/${package_name})
set(member silero_vad/data/silero_vad_16k.safetensors)
set(unpacked ${PROJECT_BINARY_DIR}/downloads/${sha256})
set(silero_folder ${unpacked} CACHE INTERNAL "Holds the licence that is installed")

if(NOT EXISTS ${unpacked}/${member})
  if(NOT EXISTS ${package})
    message(STATUS "Downloading ${package_name}")
    file(DOWNLOAD ${address} ${package}.part STATUS status INACTIVITY_TIMEOUT 120 TLS_VERIFY ON)
    list(POP_FRONT status code)
    if(code)
      message(FATAL_ERROR "The voice detector's weights could not be downloaded: ${status}. Try again, or save "
                          "${address} as ${package}")
    endif()
    file(RENAME ${package}.part ${package})
  endif()
  file(SHA256 ${package} found)
  if(NOT found STREQUAL sha256)
    file(REMOVE ${package})
    message(FATAL_ERROR "${package_name} does not match its checksum in ${lock}, and was deleted. Try again.")
  endif()
  file(ARCHIVE_EXTRACT INPUT ${package} DESTINATION ${unpacked} PATTERNS ${member} */LICENSE)
endif()

set_property(SOURCE voice_detector.cpp TARGET_DIRECTORY vidask_models PROPERTY COMPILE_DEFINITIONS
             SILERO_FILE="${unpacked}/${member}" SILERO_NAME="${package_name}")
# Their plain loops over samples are written for the compiler to vectorise.
set_property(SOURCE voice_detector.cpp spectrogram.cpp TARGET_DIRECTORY vidask_models PROPERTY COMPILE_OPTIONS
             -O3 -fno-math-errno -fno-trapping-math)
