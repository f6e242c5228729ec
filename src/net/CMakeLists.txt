find_package(CURL REQUIRED)

vidask_layer(net USES base formats LIBRARIES CURL::libcurl)
