find_package(httplib REQUIRED)

set(web ${PROJECT_SOURCE_DIR}/web)
file(GLOB_RECURSE files CONFIGURE_DEPENDS ${web}/*.html ${web}/*.js ${web}/*.css ${web}/*.svg)
list(APPEND files ${PROJECT_SOURCE_DIR}/src/formats/page.css)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
foreach(file IN LISTS files)
  string(REPLACE ${web} "" path ${file})
  string(REPLACE ${PROJECT_SOURCE_DIR}/src/formats /styles path ${path})
  file(READ ${file} text)
  string(APPEND pages "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
configure_file(web_files.cpp.in web_files.cpp @ONLY)

vidask_layer(server USES api LIBRARIES vidask_base vidask_formats httplib::httplib
             SOURCES ${CMAKE_CURRENT_BINARY_DIR}/web_files.cpp)
