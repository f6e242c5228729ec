#pragma once

#include <functional>
#include <string>
#include <vector>

#include "server/schema.h"
#include "vidask/engine.h"
#include "vidask/server.h"

namespace vidask::server {

struct Tool {
  std::string name;
  std::string description;  // For the agent's model.
  Fields fields;
  // Gives MCP's CallToolResult. The arguments have been checked.
  std::function<Json(Engine&, const Json& arguments, const Observer&)> call;
};

std::vector<Tool> mcp_tools(McpOptions options);
Json text_block(const std::string& text);

}  // namespace vidask::server
