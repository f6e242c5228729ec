# The module behind formats/arrow_module.h.
pkg_check_modules(parquet REQUIRED IMPORTED_TARGET parquet)

add_library(vidask_arrow MODULE module.cpp)
set_target_properties(vidask_arrow PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${support_folder})
target_include_directories(vidask_arrow PRIVATE ${PROJECT_BINARY_DIR}/layers/formats)
target_link_libraries(vidask_arrow PRIVATE PkgConfig::parquet)
