vidask_layer(models USES base formats net nn)
