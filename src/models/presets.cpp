#include "models/presets.h"

#include <algorithm>

namespace vidask::models {

const std::vector<std::string>& settings_files() {
  static const std::vector<std::string> files = {
      "config.json",    "generation_config.json",    "preprocessor_config.json", "processor_config.json",
      "tokenizer.json", "tokenizer_config.json",     "chat_template.json",       "chat_template.jinja",
      "modules.json",   "sentence_bert_config.json", "1_Pooling/config.json"};
  return files;
}

const std::vector<Preset>& presets() {
  using Files = std::vector<std::string>;
  static const Files smolvlm = {"config.json",           "generation_config.json", "preprocessor_config.json",
                                "processor_config.json", "tokenizer.json",         "tokenizer_config.json",
                                "chat_template.json"};
  static const Files smollm = {"config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json"};
  static const Files dinov2 = {"config.json", "preprocessor_config.json"};
  static const Files whisper = {"config.json", "generation_config.json", "preprocessor_config.json", "tokenizer.json",
                                "tokenizer_config.json"};
  static const Files minilm = {
      "config.json",          "tokenizer.json", "tokenizer_config.json", "modules.json", "sentence_bert_config.json",
      "1_Pooling/config.json"};

  static const std::vector<Preset> all = {
      {"smolvlm2-500m", Role::chat, "HuggingFaceTB/SmolVLM2-500M-Video-Instruct",
       "4cde9d208e19519c36917aa170fffc7e381aa0ad", "b9bfd456c9472c0acd5719d6e514c4b859891af205ee1a736552fd3497b8b0c3",
       2033572679, smolvlm},
      {"smolvlm-256m", Role::chat, "HuggingFaceTB/SmolVLM-256M-Instruct", "d039ab0d4b9311b617e8ffec1d06c8464364aeb3",
       "74dea5904032e5ae99a2e0eef5179e6ac0f1dedc3ab0c7c2a5d4d387c843203e", 516613959, smolvlm},
      {"smollm2-135m", Role::chat, "HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac",
       "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c", 271169865, smollm},
      {"smollm2-360m", Role::chat, "HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951",
       "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e", 725784210, smollm},
      {"smollm2-1.7b", Role::chat, "HuggingFaceTB/SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674",
       "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8", 3424887312, smollm},
      {"dinov2-small", Role::frame_encoder, "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056",
       "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1", 88250943, dinov2},
      {"dinov2-base", Role::frame_encoder, "facebook/dinov2-base", "f9e44c814b77203eaa57a6bdbbd535f21ede1415",
       "d73036b56966966d07975d696bde331762f37297e2f095de8cea0040c3aa0841", 346346896, dinov2},
      {"whisper-base", Role::transcriber, "openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb",
       "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b", 293357865, whisper},
      {"whisper-tiny", Role::transcriber, "openai/whisper-tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
       "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395", 154015541, whisper},
      {"whisper-small", Role::transcriber, "openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d",
       "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b", 969949054, whisper},
      {"minilm", Role::text_encoder, "sentence-transformers/all-MiniLM-L6-v2",
       "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
       91336177, minilm},
  };
  return all;
}

std::string default_model(Role role) { return std::ranges::find(presets(), role, &Preset::role)->name; }

std::string_view role_name(Role role) {
  switch (role) {
    case Role::chat:
      return "chat";
    case Role::frame_encoder:
      return "frames";
    case Role::transcriber:
      return "speech";
    case Role::text_encoder:
      return "text";
  }
  return "";
}

}  // namespace vidask::models
