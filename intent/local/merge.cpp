#include "intent/local/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

#include "intent/local/gguf.hpp"
#include "intent/reading/mentions.hpp"

namespace stipule::local {
namespace {

using reading::number_value;

// One matrix of a layer. Several share an adapter, each taking the next rows of its `up` half.
struct Projection {
  std::string_view source;
  std::string_view target;
  std::string_view adapter;
  bool rotated = false;
};

constexpr auto projections = std::to_array<Projection>({
    {"self_attn.q_proj", "attn_q", "qkv", true},
    {"self_attn.k_proj", "attn_k", "qkv", true},
    {"self_attn.v_proj", "attn_v", "qkv"},
    {"self_attn.o_proj", "attn_output", "out"},
    {"mlp.gate_proj", "ffn_gate", "gate_up"},
    {"mlp.up_proj", "ffn_up", "gate_up"},
    {"mlp.down_proj", "ffn_down", "down"},
});

std::uint32_t count(const Json& number) { return static_cast<std::uint32_t>(number_value(number.text)); }

Result<Json> read_json(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream{path, std::ios::binary}.rdbuf();
  Result<Json> json = parse_json(text.str());
  if (!json) return Error{Code::model_unavailable, fmt::format("cannot read `{}`", path.string())};
  return json;
}

void describe_model(GgufWriter& gguf, const Json& config) {
  gguf.set_text("general.architecture", "llama");
  gguf.set_count("llama.context_length", count(config["max_position_embeddings"]));
  gguf.set_count("llama.embedding_length", count(config["hidden_size"]));
  gguf.set_count("llama.feed_forward_length", count(config["intermediate_size"]));
  gguf.set_count("llama.block_count", count(config["num_hidden_layers"]));
  gguf.set_count("llama.attention.head_count", count(config["num_attention_heads"]));
  gguf.set_count("llama.attention.head_count_kv", count(config["num_key_value_heads"]));
  gguf.set_real("llama.attention.layer_norm_rms_epsilon",
                static_cast<float>(number_value(config["rms_norm_eps"].text)));
  gguf.set_real("llama.rope.freq_base", static_cast<float>(number_value(config["rope_theta"].text)));
  gguf.set_count("tokenizer.ggml.bos_token_id", count(config["bos_token_id"]));
  gguf.set_count("tokenizer.ggml.eos_token_id", count(config["eos_token_id"]));
}

void describe_tokenizer(GgufWriter& gguf, const Json& tokenizer) {
  constexpr std::int32_t normal = 1;
  constexpr std::int32_t control = 3;
  const Json& model = tokenizer["model"];
  std::vector<std::string> tokens(model["vocab"].items.size());
  for (const Json& token : model["vocab"].items) tokens.at(count(token)) = token.key;
  std::vector<std::int32_t> types(tokens.size(), normal);
  for (const Json& token : tokenizer["added_tokens"].items) types.at(count(token["id"])) = control;
  std::vector<std::string> merges;
  for (const Json& merge : model["merges"].items) merges.push_back(merge.text);
  gguf.set_text("tokenizer.ggml.model", "gpt2");
  gguf.set_text("tokenizer.ggml.pre", "smollm");
  gguf.set_flag("tokenizer.ggml.add_bos_token", false);
  gguf.set_texts("tokenizer.ggml.tokens", tokens);
  gguf.set_integers("tokenizer.ggml.token_type", types);
  gguf.set_texts("tokenizer.ggml.merges", merges);
}

// matrix += up[first_row...] * down
Result<void> add_adapter(Matrix& matrix, const Matrix& up, const Matrix& down, std::size_t first_row) {
  if (down.columns != matrix.columns || up.columns != down.rows || first_row + matrix.rows > up.rows) {
    return Error{Code::model_unavailable, "the local model's adapter does not fit its base model"};
  }
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    float* sums = &matrix.values[row * matrix.columns];
    for (std::size_t rank = 0; rank < down.rows; ++rank) {
      const float factor = up.values[(first_row + row) * up.columns + rank];
      const float* terms = &down.values[rank * down.columns];
      for (std::size_t column = 0; column < matrix.columns; ++column) sums[column] += factor * terms[column];
    }
  }
  return success();
}

// The makers rotate a head's first half against its second; llama.cpp rotates neighbours.
Matrix interleave_heads(const Matrix& matrix, std::size_t head_size) {
  Matrix result = matrix;
  for (std::size_t row = 0; row < matrix.rows; ++row) {
    const std::size_t in_head = row % head_size;
    const std::size_t from = row - in_head + in_head / 2 + in_head % 2 * (head_size / 2);
    std::copy_n(&matrix.values[from * matrix.columns], matrix.columns, &result.values[row * matrix.columns]);
  }
  return result;
}

Result<void> copy_tensor(GgufWriter& gguf, const Safetensors& weights, const std::string& from, const std::string& to) {
  STIPULE_TRY(const Matrix matrix, weights.read(from + ".weight"));
  gguf.add_tensor(to + ".weight", matrix);
  return success();
}

Result<void> merge_layer(GgufWriter& gguf, const Safetensors& weights, const Safetensors& adapter, std::uint32_t layer,
                         std::size_t head_size) {
  const std::string from = fmt::format("model.layers.{}.", layer);
  const std::string to = fmt::format("blk.{}.", layer);
  STIPULE_CHECK(copy_tensor(gguf, weights, from + "input_layernorm", to + "attn_norm"));
  STIPULE_CHECK(copy_tensor(gguf, weights, from + "post_attention_layernorm", to + "ffn_norm"));
  std::size_t first_row = 0;
  for (const Projection& projection : projections) {
    STIPULE_TRY(Matrix matrix, weights.read(fmt::format("{}{}.weight", from, projection.source)));
    STIPULE_TRY(const Matrix up, adapter.read(fmt::format("{}.{}.up", layer, projection.adapter)));
    STIPULE_TRY(const Matrix down, adapter.read(fmt::format("{}.{}.down", layer, projection.adapter)));
    STIPULE_CHECK(add_adapter(matrix, up, down, first_row));
    first_row = (first_row + matrix.rows) % up.rows;
    gguf.add_tensor(fmt::format("{}{}.weight", to, projection.target),
                    projection.rotated ? interleave_heads(matrix, head_size) : matrix);
  }
  return success();
}

}  // namespace

Result<void> merge_to_gguf(const std::filesystem::path& base, std::string_view adapter, const Interrupt& interrupt,
                           std::ostream& out) {
  STIPULE_TRY(const Json config, read_json(base / "config.json"));
  STIPULE_TRY(const Json tokenizer, read_json(base / "tokenizer.json"));
  std::ifstream weights_file{base / "model.safetensors", std::ios::binary};
  std::istringstream adapter_file{std::string{adapter}};
  STIPULE_TRY(const Safetensors weights, Safetensors::open(weights_file));
  STIPULE_TRY(const Safetensors changes, Safetensors::open(adapter_file));

  GgufWriter gguf;
  describe_model(gguf, config);
  describe_tokenizer(gguf, tokenizer);
  STIPULE_CHECK(copy_tensor(gguf, weights, "model.embed_tokens", "token_embd"));
  STIPULE_CHECK(copy_tensor(gguf, weights, "model.norm", "output_norm"));
  const std::size_t head_size = count(config["hidden_size"]) / count(config["num_attention_heads"]);
  for (std::uint32_t layer = 0; layer < count(config["num_hidden_layers"]); ++layer) {
    STIPULE_CHECK(interrupt.check());
    STIPULE_CHECK(merge_layer(gguf, weights, changes, layer, head_size));
  }
  gguf.write(out);
  return success();
}

}  // namespace stipule::local
