// The runners that `open_model` chooses among.
#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/model.hpp"
#include "validator/json.hpp"

namespace stipule {

/// The parts of a request that a server may not know. Each is dropped once the server has refused it.
struct Extras {
  bool structured = true;
  bool store_flag = true;
};

/// What differs between providers' APIs.
struct Provider {
  std::string_view name;  ///< before the colon
  const char* url_variable;
  const char* key_variable;
  std::string_view default_url;
  /// From the base URL, which has no slash at its end.
  std::string (*endpoint)(const std::string& base_url);
  std::vector<std::string> (*headers)(const std::string& api_key);
  std::string (*body)(const std::string& model, const Request& request, Extras extras);
  /// Of a body with status 200. Nothing if that is no reply.
  std::optional<Reply> (*read)(const Json& body);
};

extern const Provider openai_responses;
extern const Provider openai_chat;
extern const Provider anthropic;
extern const Provider ollama;
inline constexpr std::array providers{&openai_responses, &openai_chat, &anthropic, &ollama};

std::unique_ptr<Model> served_model(const Provider& provider, std::string model, const ModelOptions& options);
/// A command that reads the prompt on standard input and writes the reply to standard output.
std::unique_ptr<Model> exec_model(std::string command);

// For the providers' tables.
std::vector<std::string> bearer_header(const std::string& api_key);
/// As a JSON list of `{"role", "content"}`.
std::string write_messages(std::span<const Message> messages);
/// Of a member that may be absent or of another type.
std::string text_of(const Json& member);
std::size_t count_of(const Json& member);

/// Some servers repeat the key. A short one, such as the "none" that local servers are given, is a word and no secret.
std::string hide(std::string text, std::string_view key);
/// Changes when the file does.
std::string stamp(const std::filesystem::path& file);

}  // namespace stipule
