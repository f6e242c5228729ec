#include "api/option_makers.h"
#include "vidask/server.h"

namespace vidask {

OptionTable address_options(Address& address) {
  return {api::text("host", "The address to listen on; any but loopback needs a token", address.host),
          api::integer("port", "The port; 0 takes any that is free", address.port, {0, 65535})};
}

OptionTable server_options(ServerOptions& options) {
  return address_options(options.address) +
         OptionTable{api::integer("max-upload-mb", "The largest upload, in MB", options.max_upload_mb, {0, 1e7}),
                     api::text("study-host", "The address at which participants reach a project's studies",
                               options.studies.host),
                     api::integer("study-port", "Their port, unless a study is opened on another", options.studies.port,
                                  {0, 65535})} +
         ask_options(options.ask);
}

}  // namespace vidask
