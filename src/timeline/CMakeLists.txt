vidask_layer(timeline USES base formats media models store)
