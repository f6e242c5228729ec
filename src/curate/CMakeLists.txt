vidask_layer(curate USES base formats media models store timeline answer library eval)
