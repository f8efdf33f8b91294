// The runners that `open_model` chooses among.
#pragma once

#include <memory>
#include <string>

#include "stipule/model.hpp"

namespace stipule {

struct ChatServer {
  std::string base_url;  ///< up to and without "/chat/completions"
  std::string model;
  std::string api_key;  ///< none is sent when this is empty
};

/// Any server that speaks OpenAI's Chat Completions.
std::unique_ptr<Model> openai_chat_model(ChatServer server);
/// A command that reads the prompt on standard input and writes the reply to standard output.
std::unique_ptr<Model> exec_model(std::string command);

}  // namespace stipule
