// Users store this record, so what version 1 means, and the bytes that are signed, may never change.
#include "stipule/provenance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "intent/document.hpp"
#include "intent/signature.hpp"
#include "stipule/ask.hpp"
#include "validator/json.hpp"
#include "validator/number.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

constexpr std::string_view version = "1";
constexpr std::string_view keyed_algorithm = "hmac-sha256";

// As RFC 8785, so that a record which was indented, reordered or passed through another JSON library still verifies.
void make_canonical(Json& json) {
  if (json.is(Json::Type::number)) {
    const std::optional<double> number = read_double(json.text);
    if (number) json.text = write_double(*number);
  }
  for (Json& item : json.items) make_canonical(item);
  if (json.is(Json::Type::object)) std::ranges::sort(json.items, {}, &Json::key);
}

std::string signed_bytes(Json record) {
  std::erase_if(record.items, [](const Json& member) { return member.key == "signature"; });
  make_canonical(record);
  return "stipule provenance\n" + to_json(record);
}

class Audit {
 public:
  Audit(const Schema& schema, const Json& stored) : schema_{schema}, stored_{stored}, record_{stored["provenance"]} {}

  void expect(bool holds, std::string message) {
    if (!holds) faults.diagnostics.push_back({Code::bad_provenance, std::move(message)});
  }

  std::optional<Predicate> check_rule() {
    expect(record_["schemaHash"].text == schema_.hash(), "the schema is not the one that the rule was written for");
    for (const Json& member : stored_.items) {
      constexpr std::array<std::string_view, 5> known{"predicate", "text", "english", "provenance", "transcript"};
      expect(std::ranges::count(known, member.key) == 1,
             fmt::format("the member {} has been added", ticked(member.key)));
    }
    const Result<Predicate> rule = read(to_json(stored_["predicate"]));
    if (!rule) {
      expect(false, "the rule does not fit the schema: " + rule.error().message());
      return std::nullopt;
    }
    const std::string& hash = record_["predicateHash"].text;
    expect(rule.value().hash() == hash, "the rule is not the one that its provenance records");
    // People approve what they read, so the other two forms must be as they were too.
    if (const Json* text = stored_.find("text")) {
      const Result<Predicate> same = read(text->text);
      expect(same && same.value().hash() == hash, "the rule's `text` is not the one that its provenance records");
    }
    if (const Json* english = stored_.find("english")) {
      expect(sha256(english->text) == record_["englishHash"].text,
             "the rule's `english` is not the one that its provenance records");
    }
    return rule.value();
  }

  Result<void> check_intent(const VerifyOptions& options) {
    const bool keyed = record_["intentHashAlgorithm"].text == keyed_algorithm;
    if (keyed && !options.intent_key) {
      if (!options.intent) return success();
      return Error{Code::bad_usage, "the intent hash is keyed, so checking a sentence needs its key"};
    }
    const auto is_hashed = [&](std::string_view sentence) {
      return hash_intent(sentence, keyed ? options.intent_key : std::nullopt) == record_["intentHash"].text;
    };
    if (const Json* kept = record_.find("intent"))
      expect(is_hashed(kept->text), "the sentence in the provenance does not have its `intentHash`");
    if (options.intent) expect(is_hashed(*options.intent), "the rule was written from another sentence");
    return success();
  }

  std::string check_signature(const std::optional<std::string>& wanted) {
    const Json* signature = record_.find("signature");
    expect(signature != nullptr || !wanted, "the rule is not signed");
    if (signature == nullptr) return "";
    const std::string& signer = (*signature)["publicKey"].text;
    const bool is_ed25519 = (*signature)["algorithm"].text == "ed25519" && signature->items.size() == 3;
    expect(is_ed25519 && is_signed_by(signer, (*signature)["value"].text, signed_bytes(record_)),
           "the provenance has changed since it was signed");
    expect(!wanted || signer == *wanted, "the rule is signed with another key, " + ticked(signer));
    return signer;
  }

  Error faults;

 private:
  [[nodiscard]] Result<Predicate> read(std::string_view rule) const { return check(schema_, rule, {.allow_ai = true}); }

  const Schema& schema_;
  const Json& stored_;
  const Json& record_;
};

}  // namespace

std::string Provenance::to_json() const {
  JsonObject object;
  object.raw("version", version)
      .text("predicateHash", predicate_hash)
      .text("englishHash", english_hash)
      .text("schemaHash", schema_hash)
      .text("intentHash", intent_hash)
      .text("intentHashAlgorithm", intent_keyed ? keyed_algorithm : "sha256");
  if (intent) object.text("intent", *intent);
  if (revised_from) object.text("revisedFrom", *revised_from);
  object.text("model", printable(model))
      .text("promptVersion", prompt_version)
      .raw("attemptCount", std::to_string(attempt_count));
  write_usage(object, usage);
  if (confidence && *confidence >= 0 && *confidence <= 1) object.raw("confidence", fmt::format("{:.4f}", *confidence));
  if (cached) object.raw("cached", "true");
  object.raw("durationMs", std::to_string(duration.count())).text("emittedAt", to_string(emitted_at));
  if (signature) {
    object.raw("signature", JsonObject{}
                                .text("algorithm", "ed25519")
                                .text("publicKey", signature->public_key)
                                .text("value", signature->value)
                                .str());
  }
  return object.str();
}

void Provenance::sign(const SigningKey& key) {
  signature = Signature{key.public_key(), key.sign(signed_bytes(parse_json(to_json()).value()))};
}

std::string Answer::to_json() const {
  return JsonObject{}
      .raw("predicate", predicate.to_json())
      .text("text", predicate.to_text())
      .text("english", predicate.to_english())
      .raw("provenance", provenance.to_json())
      .str();
}

Result<Verified> verify(const Schema& schema, std::string_view stored, const VerifyOptions& options) {
  std::optional<std::string> wanted;
  if (options.public_key) {
    STIPULE_TRY(wanted, read_public_key(*options.public_key));
  }
  STIPULE_TRY(const Json document, parse_document(stored));
  if (document.find("predicate") == nullptr || !document["provenance"].is(Json::Type::object)) {
    return Error{Code::bad_file, "this is no stored rule: it lacks `predicate` or `provenance`",
                 "`stipule ask --json` writes one"};
  }
  if (const std::string& found = document["provenance"]["version"].text; found != version) {
    return Error{Code::bad_provenance,
                 fmt::format("the provenance has version {}, which this Stipule does not know", ticked(found))};
  }
  Audit audit{schema, document};
  std::optional<Predicate> rule = audit.check_rule();
  STIPULE_CHECK(audit.check_intent(options));
  std::string signer = audit.check_signature(wanted);
  if (!rule || !audit.faults.diagnostics.empty()) return std::move(audit.faults);
  return Verified{std::move(*rule), std::move(signer)};
}

}  // namespace stipule
