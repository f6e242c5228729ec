vidask_layer(eval USES base formats net media timeline answer)
