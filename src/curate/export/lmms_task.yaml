dataset_path: json
dataset_kwargs:
  data_files:
    test: questions.jsonl
test_split: test
output_type: generate_until
cluster_key: video
doc_to_visual: !function hooks.video_of
doc_to_text: !function hooks.prompt_of
doc_to_messages: !function hooks.messages_of
doc_to_target: !function hooks.right_letter
process_results: !function hooks.result_of
generation_kwargs:
  max_new_tokens: 16
  temperature: 0
  do_sample: false
metric_list:
  - metric: accuracy
    aggregation: !function hooks.accuracy_of
    higher_is_better: true
metadata:
  - version: 1.0
