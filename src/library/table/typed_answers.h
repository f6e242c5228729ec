#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "answer/material.h"
#include "vidask/table.h"

namespace vidask::library {

// What the answerer is asked. A model names a time for anything, so for a subject it is asked whether that is there.
Question untyped(const TableQuestion& question);
// A time is that of the evidence, whatever the model says.
TableAnswer typed(const TableQuestion& question, const Answer& answer);

// What a question about a time looks for: words in quotes, or "a red car" in "When does a red car first appear?". Empty
// for a question of another form.
std::string subject_of(std::string_view question);
// The first passage that holds these words, or the last if the question asks for that.
std::optional<TableAnswer> time_of_words(std::string_view words, std::string_view question,
                                         const answer::Material& material);

// "Acme", for "The brand is Acme." in reply to "Which brand is shown?".
std::string without_echo(std::string_view reply, std::string_view question);
// In digits or in English words. Nothing unless the reply gives just one number that the question does not.
std::optional<double> number_in(std::string_view reply, std::string_view question);

}  // namespace vidask::library
