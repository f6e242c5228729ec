#include <thread>

#include "models/model_source.h"
#include "models/presets.h"
#include "setup/stand_in_hub.h"

namespace vidask::test {
namespace {

using models::CatalogEntry;
using testing::IsEmpty;
using testing::SizeIs;

using Catalog = StandInHub;

TEST_F(Catalog, OpeningOrListingPresetsTouchesNothing) {
  EXPECT_EQ(open("dinov2-small").identity(), "facebook/dinov2-small@ed25f3a31f01632728cabb09d1542f84ab7b0056");
  EXPECT_EQ(open("dinov2-small").find("tokenizer.json"), std::nullopt);
  std::vector<std::string> defaults;
  for (const CatalogEntry& entry : models::list_models()) {
    EXPECT_FALSE(entry.is_present);
    if (entry.is_default) defaults.push_back(entry.name);
  }
  EXPECT_THAT(defaults, testing::ElementsAre("smolvlm2-500m", "dinov2-small", "whisper-base", "minilm"));
  EXPECT_THAT(hub.requests(), IsEmpty());
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST_F(Catalog, AWrongNameGetsAdvice) {
  const auto opening = [&](const std::string& name) { return [=, this] { open(name); }; };
  EXPECT_THAT(opening("dinov2"), fails_with(ErrorCode::not_found, "dinov2-small"));
  EXPECT_THAT(opening("openai/whisper-medium"), fails_with(ErrorCode::not_found, "hf:openai/whisper-medium"));
  EXPECT_THAT(opening(folder.path()), fails_with(ErrorCode::not_found, "no config.json"));
  for (const char* name : {"", "hf:", "hf:model", "hf:a/b/c", "hf:../b", "hf:a/b?c", "hf:a/b@", "hf:a/b@../c"}) {
    EXPECT_THAT(opening(name), fails_with(ErrorCode::usage)) << name;
  }
  EXPECT_THAT(hub.requests(), IsEmpty());
}

TEST_F(Catalog, ShardsComeFromTheIndex) {
  files = {{"config.json", "{}"},
           {"1.safetensors", "one"},
           {"2.safetensors", "two"},
           {"model.safetensors.index.json",
            R"({"weight_map": {"a": "2.safetensors", "b": "1.safetensors", "c": "2.safetensors"}})"}};
  EXPECT_TRUE(models::fetch_model("hf:owner/model", {}).is_present);
  const std::vector<fs::path> shards = open().weight_files();
  ASSERT_THAT(shards, SizeIs(2));
  EXPECT_EQ(read_file(shards[0]) + read_file(shards[1]), "onetwo");
  models::remove_model("hf:owner/model");
  EXPECT_FALSE(fs::exists(repository()));
}

TEST_F(Catalog, OtherWeightFormatsAreRefused) {
  files.erase("model.safetensors");
  EXPECT_THAT([&] { open().weight_files(); }, fails_with(ErrorCode::unsupported, "only safetensors"));
}

TEST_F(Catalog, AFoldersIdentityFollowsItsFiles) {
  const fs::path model = folder / "my model";
  for (const auto& [name, content] : files) replace_file(model / name, content);
  const std::string identity = open(model).identity();
  replace_file(model / "notes.txt", "not a part of the model");
  EXPECT_EQ(open(model / "." / "").identity(), identity);
  fs::copy(model, folder / "copy");
  EXPECT_EQ(open(folder / "copy").identity(), identity);

  // As `cp -p` leaves other weights of the same size. The wait outlasts a tick of the file system's clock.
  const fs::file_time_type modified = fs::last_write_time(model / "model.safetensors");
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  replace_file(model / "model.safetensors", std::string(weights().size(), 'x'));
  fs::last_write_time(model / "model.safetensors", modified);
  replace_file(models::packed_folder(identity) / "weights", "12345");
  EXPECT_NE(open(model).identity(), identity);
  EXPECT_FALSE(fs::exists(models::packed_folder(identity)));
}

TEST_F(Catalog, AFolderThatWasKnownByItsStampKeepsItsStoredWork) {
  const fs::path model = folder / "model";
  for (const auto& [name, content] : files) replace_file(model / name, content);
  open(model);
  const fs::path note = files_under(cache_folder() / "identities").at(0);
  fs::remove(note);
  models::remember({model, note.filename()});
  EXPECT_EQ(open(model).identity(), note.filename());
}

TEST_F(Catalog, RemovingAFolderModelTakesOnlyItsPackedWeights) {
  const fs::path model = folder / "model";
  for (const auto& [name, content] : files) replace_file(model / name, content);
  replace_file(models::packed_folder(open(model).identity()) / "weights", "12345");
  EXPECT_EQ(models::remove_model(model), 5);
  EXPECT_THAT(files_under(model), SizeIs(2));
  EXPECT_THAT([&] { models::remove_model(model); }, fails_with(ErrorCode::not_found));
}

TEST_F(Catalog, ListsWhatWasFetchedUntilItIsRemoved) {
  const std::string identity = models::fetch_model("hf:owner/model@main", {}).identity;
  replace_file(models::packed_folder(identity) / "weights", "12345");
  const CatalogEntry entry = models::list_models().back();
  EXPECT_EQ(entry.name, "hf:owner/model");
  EXPECT_TRUE(entry.is_present);
  EXPECT_EQ(entry.downloaded_bytes, 100'002);
  EXPECT_EQ(entry.packed_bytes, 5);

  EXPECT_EQ(models::remove_model("hf:owner/model"), 100'007);
  EXPECT_THAT(models::list_models(), SizeIs(models::presets().size()));
  EXPECT_FALSE(fs::exists(repository()));
}

TEST_F(Catalog, RemovingSparesOtherRevisionsAndOtherToolsFiles) {
  files["README.md"] = "fetched by another tool";
  const fs::path readme = open().file("README.md");
  open().weight_files();
  commit = std::string(40, 'b');
  const fs::path same_weights = open("hf:owner/model@v2").file("model.safetensors");
  EXPECT_THAT(storage.requests(), SizeIs(1));

  EXPECT_EQ(models::remove_model("hf:owner/model"), 0);
  EXPECT_EQ(read_file(same_weights), weights());
  EXPECT_EQ(read_file(readme), files["README.md"]);
}

TEST(RealHub, APresetHasThePinnedFilesAndSize) {
  const CatalogEntry entry = models::fetch_model("minilm", {});
  EXPECT_TRUE(entry.is_present);
  EXPECT_EQ(entry.downloaded_bytes, entry.total_bytes);
}

}  // namespace
}  // namespace vidask::test
