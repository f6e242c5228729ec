find_program(ffmpeg_program ffmpeg REQUIRED)

add_library(media_fixtures STATIC fixtures/fixtures.cpp)
target_include_directories(media_fixtures PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(media_fixtures PRIVATE
  VIDASK_FFMPEG="${ffmpeg_program}" VIDASK_FIXTURES_DIR="${PROJECT_BINARY_DIR}/fixtures")
target_link_libraries(media_fixtures PUBLIC vidask_base)

vidask_tests(media vidask_media media_fixtures)
