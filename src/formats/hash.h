#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace vidask {

// 32 hex digits of XXH3, for keys of stored work. Fast, and no defence against a forger.
std::string fingerprint(std::string_view bytes);

// A checksum of bytes that arrive in parts.
class Digest {
 public:
  enum class Kind { sha1, sha256 };

  explicit Digest(Kind kind);
  void add(std::string_view bytes);
  // In lower-case hex. Nothing may be added afterwards.
  std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace vidask
