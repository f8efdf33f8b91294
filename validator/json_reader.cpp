// RapidJSON's SAX reader, in its iterative mode, feeding our own tree. Its own number conversion is not used: version
// 1.1.0 misreads some numbers. It also lets duplicate keys and lone surrogates through, so those are refused here.
#include <fmt/core.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>

#include "validator/faults.hpp"
#include "validator/json.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  TreeBuilder(std::string_view source, const rapidjson::MemoryStream& stream, const JsonLimits& limits, Faults& faults)
      : source_(source), stream_(stream), limits_(limits), faults_(faults) {}

  bool Null() { return scalar(Json::Type::null); }
  bool Bool(bool /*value*/) { return scalar(Json::Type::boolean); }
  bool RawNumber(const char* /*text*/, rapidjson::SizeType /*size*/, bool /*copy*/) {
    return scalar(Json::Type::number);
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    const Span span = token();
    return well_formed({text, size}, span) && add(Json::Type::string, {text, size}, span) != nullptr;
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    key_.assign(text, size);
    key_span_ = token();
    return well_formed(key_, key_span_);
  }
  bool StartObject() { return open(Json::Type::object); }
  bool StartArray() { return open(Json::Type::list); }
  bool EndObject(rapidjson::SizeType /*members*/) { return close(); }
  bool EndArray(rapidjson::SizeType /*elements*/) { return close(); }

  Json root;

 private:
  std::size_t next_token() const { return source_.find_first_not_of(" \t\r\n,:", cursor_); }

  Span token() {
    const Span span{next_token(), stream_.Tell()};
    cursor_ = span.end;
    return span;
  }

  Span bracket() {
    cursor_ = next_token() + 1;
    return {cursor_ - 1, cursor_};
  }

  bool well_formed(std::string_view text, Span span) {
    if (text.find('\xED') == std::string_view::npos || find_invalid_utf8(text) == std::string_view::npos) return true;
    faults_.add(span, {Code::syntax, "this string holds half of a surrogate pair"});
    return false;
  }

  bool scalar(Json::Type type) {
    const Span span = token();
    return add(type, faults_.text(span), span) != nullptr;
  }

  Json* add(Json::Type type, std::string_view text, Span span) {
    if (++values_ > limits_.values) {
      faults_.add(span, {Code::too_many_operators, fmt::format("there are more than {} values", limits_.values)});
      return nullptr;
    }
    Json& json = open_.empty() ? root : open_.back()->items.emplace_back();
    json = {type, std::string{text}, {}, std::exchange(key_, {}), span, key_span_};
    return &json;
  }

  bool open(Json::Type type) {
    const Span span = bracket();
    if (open_.size() >= limits_.depth) {
      faults_.add(span, {Code::too_deep, "brackets are nested too deeply"});
      return false;
    }
    open_.push_back(add(type, {}, span));
    return open_.back() != nullptr;
  }

  bool close() {
    open_.back()->span.end = bracket().end;
    open_.pop_back();
    return true;
  }

  std::string_view source_;
  const rapidjson::MemoryStream& stream_;
  const JsonLimits& limits_;
  Faults& faults_;
  std::vector<Json*> open_;
  std::string key_;
  Span key_span_;
  std::size_t cursor_ = 0;
  std::size_t values_ = 0;
};

std::string_view explain(rapidjson::ParseErrorCode code) {
  switch (code) {
    case rapidjson::kParseErrorDocumentRootNotSingular: return "there is more text after the JSON value";
    case rapidjson::kParseErrorObjectMissName: return "expected a key in double quotes";
    case rapidjson::kParseErrorObjectMissColon: return "expected `:` after the key";
    case rapidjson::kParseErrorObjectMissCommaOrCurlyBracket: return "expected `,` or `}`";
    case rapidjson::kParseErrorArrayMissCommaOrSquareBracket: return "expected `,` or `]`";
    case rapidjson::kParseErrorStringUnicodeEscapeInvalidHex: return "expected four hex digits after `\\u`";
    case rapidjson::kParseErrorStringUnicodeSurrogateInvalid: return "this string holds half of a surrogate pair";
    case rapidjson::kParseErrorStringEscapeInvalid: return "this string holds an unknown escape or a control character";
    case rapidjson::kParseErrorStringMissQuotationMark: return "this string has no closing quote";
    case rapidjson::kParseErrorStringInvalidEncoding: return "this string is not UTF-8";
    case rapidjson::kParseErrorNumberMissFraction:
    case rapidjson::kParseErrorNumberMissExponent: return "expected a digit";
    default: return "expected a JSON value";
  }
}

std::string_view advise(std::string_view before, std::string_view rest) {
  if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#')) return "JSON has no comments";
  if (rest.starts_with('\'') || rest.starts_with("“")) return "JSON strings take straight double quotes";
  if (rest.starts_with("\xC2\xA0")) return "this is a no-break space; type an ordinary one";
  if (rest.starts_with("```")) return "remove the code fence";
  if (rest.starts_with('\\') && !rest.starts_with("\\u")) return "write a backslash as `\\\\`";
  if (trim(before).ends_with(',') && (rest.starts_with('}') || rest.starts_with(']'))) return "remove the last comma";
  return {};
}

Diagnostic syntax_fault(rapidjson::ParseErrorCode code, std::string_view source, std::size_t at) {
  if (looks_like_utf16(source)) return {Code::syntax, "the text is UTF-16", "save it as UTF-8"};
  if (code == rapidjson::kParseErrorNumberTooBig) return {Code::bad_operand, "this number is too large"};
  if (trim(source).empty()) return {Code::syntax, "the text is empty"};
  if (at >= source.size()) return {Code::syntax, "the JSON is cut off", std::string{explain(code)}};
  return {Code::syntax, std::string{explain(code)}, std::string{advise(source.substr(0, at), source.substr(at))}};
}

void find_duplicate_keys(const Json& json, Faults& faults) {
  if (json.is(Json::Type::object) && json.items.size() > 1) {
    std::vector<const Json*> sorted;
    for (const Json& member : json.items) sorted.push_back(&member);
    std::ranges::stable_sort(sorted, {}, &Json::key);
    for (std::size_t i = 1; i < sorted.size() && !faults.full(); ++i) {
      if (sorted[i]->key != sorted[i - 1]->key) continue;
      faults.add(sorted[i]->key_span,
                 {Code::duplicate_key, fmt::format("the key {} appears twice", ticked(sorted[i]->key)),
                  "merge the two members into one"});
    }
  }
  for (const Json& item : json.items) find_duplicate_keys(item, faults);
}

}  // namespace

const Json* Json::find(std::string_view name) const {
  if (type != Type::object) return nullptr;
  const auto member = std::ranges::find(items, name, &Json::key);
  return member == items.end() ? nullptr : &*member;
}

const Json& Json::operator[](std::string_view name) const {
  static const Json null;
  const Json* member = find(name);
  return member != nullptr ? *member : null;
}

Result<Json> parse_json(std::string_view source, const JsonLimits& limits) {
  constexpr unsigned flags =
      rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag | rapidjson::kParseNumbersAsStringsFlag;
  Faults faults(source, limits.diagnostics);
  rapidjson::MemoryStream stream(source.data(), source.size());
  TreeBuilder builder(source, stream, limits, faults);
  rapidjson::Reader reader;
  rapidjson::ParseResult parsed = limits.allow_nan
                                      ? reader.Parse<flags | rapidjson::kParseNanAndInfFlag>(stream, builder)
                                      : reader.Parse<flags>(stream, builder);
  // RapidJSON takes a NUL byte for the end of the text.
  if (!parsed.IsError() && stream.Tell() < source.size()) {
    parsed.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell());
  }
  if (parsed.IsError()) {
    const std::size_t at = parsed.Offset();
    if (!faults.any()) faults.add({at, at + 1}, syntax_fault(parsed.Code(), source, at));
    return faults.take();
  }
  faults.point_into(builder.root);
  find_duplicate_keys(builder.root, faults);
  if (faults.any()) return faults.take();
  return std::move(builder.root);
}

}  // namespace stipule
