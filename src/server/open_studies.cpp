#include "server/open_studies.h"

#include <thread>

#include "formats/json.h"
#include "vidask/study_server.h"

namespace vidask::server {
namespace {

// Ports by the study's folder.
Json read_list(const fs::path& list) { return size_or_zero(list) == 0 ? Json::object() : read_json(list); }

}  // namespace

struct OpenStudies::Served {
  Served(const fs::path& study, const Address& address, const std::function<void(std::string_view)>& warn)
      : server(study, address), thread([this, warn] {
          try {
            server.run({.on_warning = warn, .cancelled = &is_closing});
          } catch (const std::exception& failure) {
            warn(failure.what());
          }
        }) {}
  ~Served() { is_closing = true; }

  StudyServer server;
  std::atomic<bool> is_closing = false;
  std::jthread thread;
};

OpenStudies::OpenStudies(Address address, fs::path list) : address_(std::move(address)), list_(std::move(list)) {}

OpenStudies::~OpenStudies() { end(); }

void OpenStudies::begin(const std::vector<fs::path>& studies, const Observer& observer) {
  observer_ = observer;
  for (const fs::path& study : studies) {
    try {
      if (const Json list = read_list(list_); list.contains(study.string()))
        open(study, {{"port", {list.at(study.string()).dump()}}});
    } catch (const std::exception& failure) {
      note(study, failure.what());
    }
  }
}

// Here and in close(), a server is stopped without the lock, which its requests may be waiting for.
void OpenStudies::end() {
  decltype(served_) stopping;
  const std::scoped_lock lock(mutex_);
  stopping.swap(served_);
}

void OpenStudies::open(const fs::path& study, const OptionValues& changes) {
  const std::scoped_lock lock(mutex_);
  if (served_.contains(study)) return;
  Address address = address_;
  set_options(address_options(address), changes);
  auto served = std::make_unique<Served>(study, address, std::bind_front(&OpenStudies::note, this, study));
  const std::string url = served_.emplace(study, std::move(served)).first->second->server.url();
  problems_.erase(study);
  remember(study, std::stoi(url.substr(url.rfind(':') + 1)));
}

void OpenStudies::close(const fs::path& study) {
  decltype(served_)::node_type stopping;
  const std::scoped_lock lock(mutex_);
  stopping = served_.extract(study);
  remember(study, std::nullopt);
}

OpenStudies::State OpenStudies::state_of(const fs::path& study) {
  const std::scoped_lock lock(mutex_);
  return {served_.contains(study) ? served_.at(study)->server.url() : "", problems_[study]};
}

void OpenStudies::note(const fs::path& study, std::string_view problem) {
  observer_.warn(problem);
  const std::scoped_lock lock(mutex_);
  problems_[study] = problem;
}

void OpenStudies::remember(const fs::path& study, std::optional<int> port) {
  Json list = read_list(list_);
  list.erase(study.string());
  if (port) list[study.string()] = *port;
  replace_file(list_, to_json_text(list, 2) + '\n');
}

}  // namespace vidask::server
