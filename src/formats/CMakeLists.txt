find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(simdjson REQUIRED)
find_package(utf8proc REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET uchardet)
find_library(iconv_library iconv REQUIRED)

vidask_layer(formats USES base LIBRARIES OpenSSL::Crypto PkgConfig::xxhash simdjson::simdjson
  PkgConfig::uchardet ${iconv_library} utf8proc::utf8proc ${CMAKE_DL_LIBS})
target_link_libraries(vidask_formats PUBLIC nlohmann_json::nlohmann_json)
vidask_embed(formats page.css)

add_dependencies(vidask_formats vidask_arrow)
