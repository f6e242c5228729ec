#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/http.h"

namespace vidask::models::remote {

// PROVIDER:MODEL[@URL]
struct RemoteName {
  std::string provider;
  std::string model;
  std::string url;
};

// Nothing for a local model's name. Names are printed and stored, so one whose URL could hold a secret is refused.
std::optional<RemoteName> parse_remote_name(const std::string& name);

// The URL without its user, its password, any token in its path, and all of its query but Azure's api-version.
std::string without_secrets(const std::string& url);

// Where a model's requests go, and the key that was given for that place.
class Address {
 public:
  Address(const RemoteName& name, const std::string& base_url);

  const std::string& origin() const { return url_.origin; }
  // With no slash at its end.
  const std::string& path() const { return url_.path; }
  const std::string& key() const { return key_; }  // Empty if none was given for this origin.
  bool is_azure() const { return is_azure_; }
  bool has_api_version() const;
  // Whether this is the provider's own service, and no look-alike or gateway.
  bool is_providers_own() const { return is_providers_own_; }
  // Tells the user how to give a key for this origin.
  const std::string& key_advice() const { return key_advice_; }

  // `target` is a path from the origin, perhaps with a query. The result may hold secrets.
  std::string url_of(const std::string& target) const;

  // For a server's words, which may repeat what it was sent.
  std::string scrubbed_error(std::string text) const;
  // Leaves short keys alone: those are stand-ins such as "none", which a reply may well use as words.
  std::string scrubbed_reply(std::string text) const;
  // How many bytes at the end of a reply so far could become a secret.
  std::size_t unsafe_tail(std::string_view text) const;

 private:
  void find_key(const std::string& provider);
  void note_secrets();
  std::string scrubbed(std::string text, std::size_t shortest) const;

  net::Url url_;
  std::string key_;
  std::string key_advice_;
  bool is_azure_ = false;
  bool is_providers_own_ = false;
  std::vector<std::string> secrets_;
};

}  // namespace vidask::models::remote
