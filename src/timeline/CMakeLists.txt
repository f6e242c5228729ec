pkg_check_modules(tesseract REQUIRED IMPORTED_TARGET tesseract)
pkg_get_variable(tesseract_data tesseract datadir)

vidask_layer(timeline USES base formats media models store LIBRARIES PkgConfig::tesseract gomp)
find_file(tesseract_english eng.traineddata HINTS ${tesseract_data} PATH_SUFFIXES tessdata tesseract-ocr/5/tessdata
          REQUIRED)
file(MAKE_DIRECTORY ${support_folder})
file(CREATE_LINK ${tesseract_english} ${support_folder}/eng.traineddata SYMBOLIC)
# These go over every pixel, in loops that only this level turns into vector code.
set_source_files_properties(text/blobs.cpp text/grey.cpp text/line_tracker.cpp PROPERTIES COMPILE_OPTIONS -O3)
