vidask_layer(curate USES base formats media models store timeline answer library eval)
vidask_embed(curate export/lmms_task.yaml export/lmms_task.py)
