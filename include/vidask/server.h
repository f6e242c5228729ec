#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "vidask/observer.h"
#include "vidask/options.h"

namespace vidask {

struct Address {
  std::string host = "127.0.0.1";
  int port = 8377;  // 0 takes any that is free.
};

inline constexpr int default_study_port = 8378;

OptionTable address_options(Address& address);

struct ServerOptions {
  Address address;
  // What requests must carry. If empty, one is made up unless the host is loopback.
  std::string token;
  std::vector<std::filesystem::path> folders;  // Of videos. With the uploads, they are the library.
  std::vector<std::filesystem::path> runs;     // Folders to look for runs in.
  std::filesystem::path project;               // A benchmark to build, which is made if it is absent. Empty for none.
  std::vector<std::string> download_hosts;  // The sites, with their subdomains, that clients may collect videos from.
  Address studies = {.port = default_study_port};  // Where participants reach the project's studies.
  int max_upload_mb = 20'000;
  AskOptions ask;  // Its models and timeline settings are fixed; a request may change the rest.
};

OptionTable server_options(ServerOptions& options);

// The web app and the HTTP API. One at a time may use a store.
class Server {
 public:
  // Takes the port, and looks through the folders.
  Server(const EngineOptions& engine, const ServerOptions& options);
  ~Server();

  // For a browser. It holds the token if that was made up.
  std::string link() const;
  // Serves, and resumes unfinished jobs, until the observer cancels. It is warned of faults that no request would hear
  // of.
  void run(const Observer& observer);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct McpOptions {
  std::vector<std::filesystem::path> folders;  // If there are any, tools read no file outside them.
  AskOptions ask;
};

// Speaks the Model Context Protocol on standard input and output, until the input ends or the observer cancels.
void serve_mcp(const EngineOptions& engine, const McpOptions& options, const Observer& observer = {});

}  // namespace vidask
