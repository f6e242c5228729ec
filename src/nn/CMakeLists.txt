pkg_check_modules(tokenizer_libraries REQUIRED IMPORTED_TARGET libpcre2-8 libutf8proc)

vidask_layer(nn USES base formats kernels LIBRARIES PkgConfig::tokenizer_libraries)
