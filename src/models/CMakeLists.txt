vidask_layer(models USES base formats net media nn)
add_subdirectory(speech)
