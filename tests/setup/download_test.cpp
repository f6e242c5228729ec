#include <future>
#include <random>

#include "net/hub_cache.h"
#include "net/hub_settings.h"
#include "setup/stand_in_hub.h"

namespace vidask::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class Download : public StandInHub {
 protected:
  std::string downloaded_weights() const { return read_file(open().file("model.safetensors")); }
  auto downloading() const {
    return [this] { downloaded_weights(); };
  }
  std::vector<std::string> ranges() const {
    std::vector<std::string> result;
    for (const Request& request : storage.requests()) result.push_back(request.range);
    return result;
  }
};

TEST_F(Download, FillsTheCacheInHuggingFacesLayout) {
  files["1_Pooling/config.json"] = "hello\n";
  Progress last;
  observer.on_progress = [&](const Progress& progress) { last = progress; };
  const models::Checkpoint checkpoint = open();

  EXPECT_EQ(checkpoint.identity(), "owner/model@" + commit);
  EXPECT_EQ(read_file(repository() / "refs/main"), commit);
  // The checksum is what `git hash-object` prints.
  EXPECT_EQ(fs::read_symlink(checkpoint.file("1_Pooling/config.json")),
            "../../../blobs/ce013625030ba8dba906f756967f9e9ca394464a");
  EXPECT_THAT(checkpoint.weight_files(), ElementsAre(repository() / "snapshots" / commit / "model.safetensors"));
  EXPECT_EQ(read_file(weights_blob()), weights());
  EXPECT_EQ(last.done, 100'000);
  EXPECT_EQ(last.total, 100'000);
}

TEST_F(Download, ACommitAsksOnceAboutEachFile) {
  const auto load = [&] {
    const models::Checkpoint checkpoint = open("hf:owner/model@" + commit);
    checkpoint.weight_files();
    EXPECT_EQ(checkpoint.find("tokenizer.json"), std::nullopt);
    return hub.requests().size();
  };
  const std::size_t after_first = load();
  EXPECT_EQ(load(), after_first);
}

TEST_F(Download, ContinuesAfterEachHangUp) {
  storage_fault = [](const Request&, Reply& reply) { reply.hang_up_after = 15'000; };
  EXPECT_EQ(downloaded_weights(), weights());
  EXPECT_THAT(ranges(), ElementsAre("", "bytes=15000-", "bytes=30000-", "bytes=45000-", "bytes=60000-", "bytes=75000-",
                                    "bytes=90000-"));
}

TEST_F(Download, ACancelledOneContinuesInTheNextRun) {
  std::atomic<bool> cancelled = false;
  observer = {.on_progress = [&](const Progress& progress) { cancelled = progress.done == 40'000; },
              .cancelled = &cancelled};
  storage_fault = [](const Request& request, Reply& reply) {
    if (request.range.empty()) reply.hang_up_after = 40'000;
  };
  EXPECT_THAT(downloading(), fails_with(ErrorCode::cancelled));
  EXPECT_FALSE(fs::exists(weights_blob()));

  observer = {};
  EXPECT_EQ(downloaded_weights(), weights());
  EXPECT_THAT(ranges(), ElementsAre("", "bytes=40000-"));
}

TEST_F(Download, StartsAgainWhenTheServerIgnoresTheRange) {
  replace_file(weights_blob() += ".incomplete", weights().substr(0, 500));
  storage_fault = [](const Request&, Reply& reply) { reply.status = 200; };
  EXPECT_EQ(downloaded_weights(), weights());
  EXPECT_THAT(ranges(), ElementsAre("bytes=500-"));
}

TEST_F(Download, ReplacesDamagedRemainsOfAnySize) {
  for (const std::size_t size : {500, 100'000, 100'001}) {
    fs::remove(weights_blob());
    replace_file(weights_blob() += ".incomplete", std::string(size, 'x'));
    EXPECT_EQ(downloaded_weights(), weights()) << size;
  }
}

TEST_F(Download, KeepsNothingThatFailsItsChecksumOrSize) {
  storage_fault = [](const Request&, Reply& reply) { reply.body[777] = 'x'; };
  EXPECT_THAT(downloading(), fails_with(ErrorCode::bad_input, "checksum"));
  storage_fault = [](const Request&, Reply& reply) { reply.body += "more"; };
  EXPECT_THAT(downloading(), fails_with(ErrorCode::bad_input, "100000 bytes"));
  EXPECT_FALSE(fs::exists(weights_blob()));
  EXPECT_FALSE(fs::exists(repository() / "snapshots" / commit / "model.safetensors"));
}

TEST_F(Download, APresetsWeightsMustHaveThePinnedChecksum) {
  commit = "ed25f3a31f01632728cabb09d1542f84ab7b0056";
  EXPECT_THAT([&] { open("dinov2-small").weight_files(); }, fails_with(ErrorCode::bad_input, "checksum"));
}

TEST_F(Download, RetriesABusyServerButNotForEver) {
  std::vector<int> statuses = {429, 500, 503};
  hub_fault = [&](const Request&, Reply& reply) {
    if (statuses.empty()) return;
    reply = {statuses.back(), {{"Retry-After", "0"}}};
    statuses.pop_back();
  };
  storage_fault = [](const Request&, Reply& reply) { reply = {502, {{"Retry-After", "0"}}}; };
  EXPECT_THAT(downloading(), fails_with(ErrorCode::network, "status 502"));
  EXPECT_THAT(storage.requests(), SizeIs(6));
}

TEST_F(Download, TwoAtOnceFetchTheFileOnce) {
  storage_fault = [](const Request& request, Reply& reply) {
    if (request.range.empty()) reply.hang_up_after = 1000;
  };
  // The lock belongs to an open file, so it parts threads as it parts processes.
  std::future<std::string> other = std::async(std::launch::async, [&] { return downloaded_weights(); });
  EXPECT_EQ(downloaded_weights(), weights());
  EXPECT_EQ(other.get(), weights());
  EXPECT_THAT(ranges(), ElementsAre("", "bytes=1000-"));
}

TEST_F(Download, TheTokenGoesToTheHubAlone) {
  replace_file(folder / "home/token", "hf_secret\n");
  downloaded_weights();
  EXPECT_THAT(hub.requests(), Each(Field(&Request::authorization, "Bearer hf_secret")));
  EXPECT_THAT(storage.requests(), ElementsAre(Field(&Request::authorization, "")));
}

TEST_F(Download, NoMessageShowsASecret) {
  const auto fails_discreetly = testing::ThrowsMessage<Error>(testing::Not(HasSubstr("secret")));
  hub_fault = [](const Request& request, Reply& reply) { reply = {401, {{"X-Error-Message", request.authorization}}}; };
  set("HF_TOKEN", "hf_secret");
  set("HF_ENDPOINT", "http://user:secret@" + hub.url().substr(7));
  EXPECT_THAT(downloading(), fails_discreetly);
  set("HF_TOKEN", "hf_secret\r\nHost: other");
  EXPECT_THAT(downloading(), fails_discreetly);
  EXPECT_THAT(hub.requests(), SizeIs(1));
}

TEST_F(Download, RefusalsNameTheirCause) {
  const auto refuse = [&](int status, const std::string& code) {
    hub_fault = [=](const Request&, Reply& reply) { reply = {status, {{"X-Error-Code", code}}}; };
    return downloading();
  };
  EXPECT_THAT(refuse(401, "RepoNotFound"), fails_with(ErrorCode::not_found, "does not offer owner/model"));
  EXPECT_THAT(refuse(403, "GatedRepo"), fails_with(ErrorCode::network, "accept its terms"));
  EXPECT_THAT(refuse(404, "RevisionNotFound"), fails_with(ErrorCode::not_found, "no revision main"));
  EXPECT_THAT(refuse(404, "EntryNotFound"), fails_with(ErrorCode::not_found, "no config.json"));
  EXPECT_THAT(refuse(200, ""), fails_with(ErrorCode::bad_input, "does not answer as a model hub"));
  set("HF_ENDPOINT", "127.0.0.1");
  EXPECT_THAT(downloading(), fails_with(ErrorCode::usage, "HF_ENDPOINT"));
  EXPECT_THAT(hub.requests(), SizeIs(5));
}

TEST_F(Download, AMirrorsBare404MeansAMissingFileOnlyIfItHasTheModel) {
  const models::Checkpoint checkpoint = open();
  hub_fault = [](const Request&, Reply& reply) { reply = {404}; };
  EXPECT_THAT([&] { checkpoint.weight_files(); }, fails_with(ErrorCode::not_found, "does not offer"));
  hub_fault = [](const Request&, Reply& reply) {
    if (reply.status == 404) reply.headers.clear();
  };
  EXPECT_THAT(checkpoint.weight_files(), SizeIs(1));
  EXPECT_EQ(checkpoint.find("tokenizer.json"), std::nullopt);
}

TEST_F(Download, OfflineUsesTheCacheAndAsksNothing) {
  models::fetch_model("hf:owner/model", {});
  const std::size_t requests = hub.requests().size();
  set("HF_HUB_OFFLINE", "Yes");
  EXPECT_EQ(downloaded_weights(), weights());
  EXPECT_EQ(open().find("tokenizer.json"), std::nullopt);
  EXPECT_THAT([&] { open("minilm").weight_files(); }, fails_with(ErrorCode::not_found, "HF_HUB_OFFLINE"));
  EXPECT_THAT(hub.requests(), SizeIs(requests));
}

TEST_F(Download, AFailingHubFallsBackOnTheCacheWithAWarning) {
  downloaded_weights();
  std::string warning;
  observer.on_warning = [&](std::string_view text) { warning = text; };
  hub_fault = [](const Request&, Reply& reply) { reply = {503}; };
  EXPECT_EQ(downloaded_weights(), weights());
  EXPECT_THAT(warning, HasSubstr("using the cached one"));
}

TEST_F(Download, NamesFromTheServerStayInsideTheCache) {
  for (const std::string header : {"X-Repo-Commit", "X-Linked-ETag"}) {
    hub_fault = [&](const Request&, Reply& reply) { reply.headers[header] = "../../../../escaped"; };
    EXPECT_THAT(downloading(), fails_with(ErrorCode::bad_input)) << header;
  }
  hub_fault = {};
  files.erase("model.safetensors");
  files["model.safetensors.index.json"] = R"({"weight_map": {"w": "../../../../escaped.safetensors"}})";
  EXPECT_THAT([&] { open().weight_files(); }, fails_with(ErrorCode::bad_input, "outside its folder"));
  EXPECT_THAT(storage.requests(), IsEmpty());
}

TEST(InnerPath, NeverLeavesItsFolder) {
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string name(1 + random() % 8, ' ');
    for (char& c : name) c = "..//ab\\\0"[random() % 8];
    if (!net::is_inner_path(name)) continue;
    ++accepted;
    const fs::path joined = (fs::path("/cache") / name.c_str()).lexically_normal();
    EXPECT_TRUE(joined.string().starts_with("/cache/") && joined.has_filename()) << name;
  }
  EXPECT_GT(accepted, 1000);
}

TEST_F(Download, WorksWithoutLinks) {
  set("HF_HUB_DISABLE_SYMLINKS", "1");
  EXPECT_EQ(downloaded_weights(), weights());
  EXPECT_FALSE(fs::is_symlink(open().file("model.safetensors")));
  EXPECT_EQ(models::remove_model("hf:owner/model"), 100'002);
}

TEST_F(Download, TheCacheIsWhereHuggingFacesVariablesPutIt) {
  set("HOME", "/home/a");
  set("HF_HOME", std::nullopt);
  set("XDG_CACHE_HOME", std::nullopt);
  EXPECT_EQ(net::hub_settings::cache(), "/home/a/.cache/huggingface/hub");
  set("XDG_CACHE_HOME", "/caches");
  EXPECT_EQ(net::hub_settings::cache(), "/caches/huggingface/hub");
  set("HF_HOME", "~/hf");
  EXPECT_EQ(net::hub_settings::cache(), "/home/a/hf/hub");
  set("HF_HUB_CACHE", "${XDG_CACHE_HOME}/models");
  EXPECT_EQ(net::hub_settings::cache(), "/caches/models");
}

}  // namespace
}  // namespace vidask::test
