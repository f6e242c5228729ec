vidask_layer(models USES base formats net nn)
add_subdirectory(speech)
