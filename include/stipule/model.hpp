// A model runner turns a prompt into a reply. Nothing that it returns is trusted: `ask` checks every reply.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stipule/control.hpp"
#include "stipule/error.hpp"
#include "stipule/predicate.hpp"
#include "stipule/schema.hpp"

namespace stipule {

struct Message {
  enum class Role : std::uint8_t { system, user, assistant };
  Role role = Role::user;
  std::string text;
};

struct Request {
  /// The conversation for a general model: instructions, the sentence, then each failed reply and its feedback.
  std::span<const Message> messages;
  /// What the messages were made from, for structured output and for a model with a prompt of its own.
  Schema schema;
  std::string_view sentence;
  /// The rule that the sentence revises.
  std::optional<Predicate> from;
  /// A runner stops reading once a reply is longer than this.
  std::size_t max_reply_bytes = 0;
  /// For this one reply. A first download is not counted.
  std::chrono::milliseconds timeout{};
  Interrupt interrupt;
};

struct Usage {
  std::size_t input_tokens = 0;   ///< cached ones included
  std::size_t output_tokens = 0;  ///< reasoning included

  Usage& operator+=(const Usage& more) {
    input_tokens += more.input_tokens;
    output_tokens += more.output_tokens;
    return *this;
  }
};

struct Reply {
  /// A rule as JSON or text, perhaps among prose, or `{"$cannot": "reason"}`.
  std::string text;
  /// The model as its provider reported it; `Model::name` is used when this is empty.
  std::string model;
  /// The model was stopped before it finished.
  bool cut_off = false;
  /// What the provider said in refusing the request. `ask` then fails with `Code::model_refused`.
  std::optional<std::string> refusal;
  /// Why the runner does not trust this reply. `ask` then declines with `Code::unsure` and does not retry.
  std::optional<std::string> doubt;
  /// The probability that the model gave its own reply, where the runner knows it.
  std::optional<double> confidence;
  std::optional<Usage> usage;
};

/// What a model is asked to write.
enum class Prompt : std::uint8_t {
  language,    ///< a rule in the language's JSON form
  structured,  ///< the fixed-key form of `tool_spec`, which structured output can enforce
  own,         ///< whatever its runner asks for; it gets no instructions
};

/// Implement this to use any other model. The built-in runners may be called from several threads at once.
class Model {
 public:
  virtual ~Model() = default;
  /// Goes into provenance, so it must hold no secret.
  [[nodiscard]] virtual std::string name() const = 0;
  /// All that tells this model's answers from another's. It is only ever hashed, for the cache.
  [[nodiscard]] virtual std::string identity() const { return name(); }
  [[nodiscard]] virtual Prompt prompt() const { return Prompt::language; }
  /// Fails with `Code::model_unavailable` when the model cannot be reached, and with the error of
  /// `request.interrupt.check()` soon after that has one. Any error ends `ask` at once.
  virtual Result<Reply> complete(const Request& request) = 0;
};

struct ModelOptions {
  /// Where a provider's server is, such as "http://127.0.0.1:8080/v1". By default, the provider's usual variable.
  std::string base_url;
  /// By default, the provider's usual variable.
  std::optional<std::string> api_key;
  /// Whether a server is asked to hold its model to the form of a rule.
  bool structured_output = true;
  /// Called while a model downloads. `total` is 0 when unknown.
  std::function<void(std::string_view what, std::uint64_t done, std::uint64_t total)> progress;
};

/// Opens `local`, `local:FILE.gguf`, `local:hf/OWNER/REPOSITORY[/FILE.gguf]`, `openai:NAME`, `openai-chat:NAME`,
/// `anthropic:NAME`, `ollama:NAME` or `exec:PROGRAM`.
Result<std::unique_ptr<Model>> open_model(std::string_view name, const ModelOptions& options = {});

/// A model under llama.cpp's server on loopback, which starts on first use and ends with the object. `source` is what
/// follows "local:", or empty for Stipule's own model.
Result<std::unique_ptr<Model>> local_model(std::string_view source = {}, const ModelOptions& options = {});

/// For your own tests: gives the replies in order and keeps the conversations that it was sent.
class ScriptedModel : public Model {
 public:
  explicit ScriptedModel(std::vector<Reply> replies) : replies_(std::move(replies)) {}
  [[nodiscard]] std::string name() const override { return "scripted"; }
  Result<Reply> complete(const Request& request) override;
  [[nodiscard]] const std::vector<std::vector<Message>>& conversations() const { return conversations_; }

 private:
  std::vector<Reply> replies_;
  std::vector<std::vector<Message>> conversations_;
};

}  // namespace stipule
