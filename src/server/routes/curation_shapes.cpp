#include "server/routes/curation.h"

namespace vidask::server {
namespace {

Fields counts_of(std::initializer_list<const char*> names) {
  Fields fields;
  for (const char* name : names) fields.push_back({name, "integer"});
  return fields;
}

void define_records(Shapes& shapes) {
  shapes.define("Author", {{"name", "string"}, {"is_model", "boolean", "Or a program"}});
  shapes.define("Written", {{"text", "string"}, {"by", "Author"}, {"reworded_by", "Author?"}});
  shapes.define("Verdict", {{"decision", "none|accepted|rejected"}, {"by", "string"}, {"note", "string"}});
  shapes.define("Flag", {{"kind", "short|slideshow|low_complexity|duplicate|blind|several_correct|length_cue"},
                         {"detail", "string", "For a person"},
                         {"other", "integer", "The id of what it duplicates, or 0"}});
  const Fields record = {{"id", "integer"},
                         {"revision", "integer", "A change must name it"},
                         {"verdict", "Verdict"},
                         {"is_checked", "boolean", "Otherwise the flags are out of date"},
                         {"flags", "Flag[]"}};
  shapes.define("ProjectVideo", record + Fields{{"state", "undecided|kept|rejected|filtered"},
                                                {"name", "string"},
                                                {"path", "string"},
                                                {"url", "string", "Where it was downloaded from"},
                                                {"category", "string"},
                                                {"duration", "number"},
                                                {"width", "integer"},
                                                {"height", "integer"},
                                                {"complexity", "number?"},
                                                {"questions", "integer", "Those that are not rejected"}});
  shapes.define("Item", record + Fields{{"state", "needs_options|needs_review|accepted|rejected"},
                                        {"video", "integer"},
                                        {"question", "Written"},
                                        {"answer", "Written"},
                                        {"confusing", "Written"},
                                        {"type", "finding|summary|reasoning"},
                                        {"span", "Span?"},
                                        {"steps", "Written[]"},
                                        {"proposals", "Written[]", "Wrong answers for the options"},
                                        {"options", "Written[]", "None, or four"},
                                        {"right_option", "integer", "From 0"},
                                        {"options_are_stale", "boolean"}});
  shapes.define("Annotation", {{"question", "string"},
                               {"answer", "string?", "With options, the right one if this is left out"},
                               {"confusing", "string?", "A wrong answer that is easily taken for the right one"},
                               {"type", "finding|summary|reasoning"},
                               {"span", "Span?"},
                               {"steps", "string[]?", "Sub-questions that lead to the answer"},
                               {"options", "string[]?", "Four, to write them or to say that they still fit"},
                               {"right_option", "integer?", "From 0; needed with options"}});
  shapes.define("Change", {{"revision", "integer"},
                           {"time", "string", "UTC"},
                           {"by", "Author"},
                           {"action", "string", "Such as 'edited'. A 'conflict' holds text that was refused"},
                           {"note", "string"},
                           {"annotation", "Annotation?"}});
  shapes.define("Draft", {{"key", "string"},
                          {"by", "string"},
                          {"video", "integer"},
                          {"item", "integer", "0 for a new question"},
                          {"revision", "integer"},
                          {"annotation", "Annotation"}});
}

}  // namespace

void define_curation_shapes(Api& api) {
  Shapes& shapes = api.shapes;
  define_records(shapes);
  shapes.define("ProjectVideos", {{"videos", "ProjectVideo[]"}});
  shapes.define("Items", {{"items", "Item[]"}});
  shapes.define("History", {{"history", "Change[]", "Oldest first"}});
  shapes.define("Drafts", {{"drafts", "Draft[]", "Latest first"}});
  shapes.define("VideoCounts", counts_of({"undecided", "kept", "rejected", "filtered"}));
  shapes.define("ItemCounts", counts_of({"needs_options", "needs_review", "accepted", "rejected"}));
  shapes.define("TypeCounts", {{"finding", "ItemCounts"}, {"summary", "ItemCounts"}, {"reasoning", "ItemCounts"}});
  shapes.define("Project", counts_of({"unchecked_videos", "videos_without_questions", "unchecked_items",
                                      "flagged_items", "model_labelled_items"}) +
                               Fields{{"name", "string"},
                                      {"download_hosts", "string[]", "The sites that it may collect from"},
                                      {"usual_limits", "object", "The filter's defaults"},
                                      {"videos", "VideoCounts"},
                                      {"items", "ItemCounts", "Of the videos that are kept or undecided"},
                                      {"types", "TypeCounts"},
                                      {"right_options", "integer[]", "How often each option is the right one"}});
}

}  // namespace vidask::server
