pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)

vidask_layer(store USES base formats LIBRARIES PkgConfig::sqlite)
