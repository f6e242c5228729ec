#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "eval/runs/run_folder.h"
#include "models/chat_model.h"
#include "vidask/observer.h"

namespace vidask::eval {

std::string_view judge_prompt();

// A free-form answer that matches none of its references, and that no judge has replied to.
bool awaits_judge(const Record& record);

// Asks about each record that awaits it, and calls `on_judged` as the replies come.
void judge(std::span<Record> records, models::ChatModel& model, const std::function<void(const Record&)>& on_judged,
           const Observer& observer);

}  // namespace vidask::eval
