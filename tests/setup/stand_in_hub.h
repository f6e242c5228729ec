#pragma once

#include <list>

#include "formats/hash.h"
#include "models/catalog.h"
#include "setup/loopback_server.h"
#include "support/support.h"

namespace vidask::test {

inline std::string digest_of(Digest::Kind kind, std::string_view bytes) {
  Digest digest(kind);
  digest.add(bytes);
  return digest.finish();
}

// Empty caches, and a hub that serves `files` as every model. Like the real one, it redirects within itself for a
// small file, and to a storage server for weights.
class StandInHub : public testing::Test {
 protected:
  using Request = LoopbackServer::Request;
  using Reply = LoopbackServer::Reply;

  StandInHub() {
    for (const char* name :
         {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_TOKEN_PATH",
          "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_HUB_DISABLE_SYMLINKS", "HF_HUB_DISABLE_IMPLICIT_TOKEN"}) {
      set(name, std::nullopt);
    }
    set("HF_HOME", folder / "home");
    set("VIDASK_CACHE", folder / "cache");
    set("HF_ENDPOINT", hub.url() + "/");
    set("no_proxy", "127.0.0.1");
  }

  void set(const std::string& name, const std::optional<std::string>& value) {
    environment_.emplace_front(name, value);
  }
  models::Checkpoint open(const std::string& name = "hf:owner/model") const {
    return models::open_checkpoint(name, observer);
  }
  std::string& weights() { return files["model.safetensors"]; }
  fs::path repository() const { return folder / "home/hub/models--owner--model"; }
  fs::path weights_blob() { return repository() / "blobs" / digest_of(Digest::Kind::sha256, weights()); }

  TemporaryFolder folder;
  Observer observer;
  std::string commit = std::string(40, 'a');
  std::map<std::string, std::string> files = {{"config.json", "{}"}, {"model.safetensors", counting_text()}};
  // These may spoil a reply before it is sent.
  std::function<void(const Request&, Reply&)> hub_fault, storage_fault;

  LoopbackServer storage{[this](const Request& request) {
    Reply reply{.status = request.range.empty() ? 200 : 206, .body = files[request.path.substr(1)]};
    if (storage_fault) storage_fault(request, reply);
    return reply;
  }};
  LoopbackServer hub{[this](const Request& request) {
    Reply reply = answer(request.path);
    if (hub_fault) hub_fault(request, reply);
    return reply;
  }};

 private:
  static std::string counting_text() {
    std::string text;
    for (int i = 0; text.size() < 100'000; ++i) text += std::to_string(i);
    return text.substr(0, 100'000);
  }

  Reply answer(const std::string& path) {
    const std::string name = path.substr(path.find('/', path.find("/resolve/") + 9) + 1);
    if (!files.contains(name)) return {404, {{"X-Error-Code", "EntryNotFound"}, {"X-Repo-Commit", commit}}};
    const std::string& content = files[name];
    if (name.ends_with(".safetensors")) {
      return {302,
              {{"Location", storage.url() + "/" + name},
               {"X-Repo-Commit", commit},
               {"X-Linked-Size", std::to_string(content.size())},
               {"X-Linked-ETag", '"' + digest_of(Digest::Kind::sha256, content) + '"'}}};
    }
    if (!path.starts_with("/api/")) return {307, {{"Location", "/api" + path}, {"X-Repo-Commit", commit}}};
    const std::string git_blob = "blob " + std::to_string(content.size()) + '\0' + content;
    return {
        200, {{"X-Repo-Commit", commit}, {"ETag", "W/\"" + digest_of(Digest::Kind::sha1, git_blob) + '"'}}, content};
  }

  std::list<ScopedEnvironment> environment_;
};

}  // namespace vidask::test
