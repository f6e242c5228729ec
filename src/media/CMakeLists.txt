# Not libavfilter or libavdevice: the libraries that they bring along would slow every start.
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavformat libavcodec libswscale libswresample libavutil)

vidask_layer(media USES base formats LIBRARIES PkgConfig::ffmpeg)
