#pragma once

#include <string>

#include "server/http/route.h"

namespace vidask::server {

// 32 hex digits that cannot be guessed.
std::string random_token();
// Takes as long wherever they differ.
bool is_same_secret(std::string_view given, std::string_view secret);
// Of a name or an address, without a port.
bool is_loopback(const std::string& host);

// Decides who may make a request. With no token, that is any program on this machine, but no page of another site.
class Guard {
 public:
  explicit Guard(std::string token);

  // Throws a Refusal.
  void check(const Request& request, const Route& route) const;
  // The routes by which a browser trades the token for a cookie.
  void add_routes(Api& api) const;

 private:
  std::string token_;
  std::string cookie_name_;
};

}  // namespace vidask::server
