# Runs at install time: copies the toolchain's libraries that `binaries` need into lib/vidask, and adds the originals to
# `copied`. They look for each other in their own folder already. Only glibc is left to the system.
cmake_policy(VERSION 4.4)

set(folder "${root}/lib/vidask")
set(glibc "^(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|resolv|util|anl))\\.so")

# An earlier installation's copies would be found in place of the toolchain's.
file(GLOB earlier "${folder}/*.so.*" "${folder}/*.so")
list(REMOVE_ITEM earlier ${binaries})
if(earlier)
  file(REMOVE ${earlier})
endif()

# By the names that they are asked for, since a wheel cannot hold links.
set(names "")
set(unread ${binaries})
while(unread)
  list(POP_FRONT unread file)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p "${file}" OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "NEEDED +[^\n]+" needed "${headers}")
  list(TRANSFORM needed REPLACE "NEEDED +" "")
  list(FILTER needed EXCLUDE REGEX "${glibc}|^libvidask")
  list(REMOVE_ITEM needed ${names})
  list(APPEND names ${needed})
  list(TRANSFORM needed PREPEND ${toolchain}/lib/)
  list(APPEND unread ${needed})
endwhile()

# A process holds one library of each name, and Python may have loaded the system's older OpenSSL, SQLite or libstdc++
# first. So a wheel's copies get names of their own, but for the unwinder, of which there must be only one.
set(renamings "")
foreach(name IN LISTS names)
  set(copy_of_${name} ${name})
  if(patchelf AND NOT name MATCHES "^libgcc_s")
    set(copy_of_${name} vidask-${name})
    list(APPEND renamings --replace-needed ${name} vidask-${name})
  endif()
endforeach()

list(LENGTH names count)
message(STATUS "Installing: ${count} libraries in ${folder}")
foreach(name IN LISTS names)
  file(REAL_PATH ${toolchain}/lib/${name} original)
  set(copy "${folder}/${copy_of_${name}}")
  execute_process(COMMAND ${strip} --strip-unneeded -o "${copy}" ${original} COMMAND_ERROR_IS_FATAL ANY)
  if(patchelf)
    execute_process(COMMAND ${patchelf} --set-soname ${copy_of_${name}} "${copy}" COMMAND_ERROR_IS_FATAL ANY)
    list(APPEND binaries "${copy}")
  endif()
  list(APPEND copied ${original})
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/lib/vidask/${copy_of_${name}}")
endforeach()

if(patchelf)
  execute_process(COMMAND ${patchelf} ${renamings} ${binaries} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${python}" "${CMAKE_CURRENT_LIST_DIR}/../packaging/weaken_unique_symbols.py" ${binaries}
                  COMMAND_ERROR_IS_FATAL ANY)
endif()
