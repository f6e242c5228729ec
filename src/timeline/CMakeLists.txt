pkg_check_modules(tesseract REQUIRED IMPORTED_TARGET tesseract)
pkg_get_variable(tesseract_data tesseract datadir)

vidask_layer(timeline USES base formats media models store LIBRARIES PkgConfig::tesseract gomp)
set_source_files_properties(text/print_reader.cpp PROPERTIES COMPILE_DEFINITIONS
                            VIDASK_TESSDATA="${tesseract_data}/tessdata")
# These go over every pixel, in loops that only this level turns into vector code.
set_source_files_properties(text/blobs.cpp text/grey.cpp text/line_tracker.cpp PROPERTIES COMPILE_OPTIONS -O3)
