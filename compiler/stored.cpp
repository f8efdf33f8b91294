// The stored form of a program; `docs/bytecode.md` gives the layout. The schema and the canonical rule are what lasts.
// Code of another bytecode version is ignored and compiled afresh, so the VM is free to change.
#include <fmt/core.h>
#include <xxhash.h>

#include <bit>

#include "compiler/bytecode.hpp"

namespace stipule {
namespace {

constexpr std::string_view magic = "\x89STIPULE";
constexpr std::uint32_t format_version = 1;
constexpr std::uint32_t no_late_operand = UINT32_MAX;
enum Tag : std::uint8_t { integer_tag, number_tag, text_tag };

struct Writer {
  std::string bytes;

  template <class T>
  void put(T value) {
    for (std::size_t i = 0; i < sizeof value; ++i)
      bytes += static_cast<char>(static_cast<std::uint64_t>(value) >> (8 * i));
  }
  void put_text(std::string_view text) {
    put(static_cast<std::uint32_t>(text.size()));
    bytes += text;
  }
};

// Reading past the end gives zeros and is remembered, so callers check once.
struct Reader {
  std::string_view rest;
  bool overran = false;

  std::string_view take(std::size_t size) {
    overran = overran || size > rest.size();
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  }
  template <class T>
  T get() {
    std::uint64_t value = 0;
    const std::string_view taken = take(sizeof(T));
    for (std::size_t i = 0; i < taken.size(); ++i)
      value |= std::uint64_t{static_cast<unsigned char>(taken[i])} << (8 * i);
    return static_cast<T>(value);
  }
  std::string_view get_text() { return take(get<std::uint32_t>()); }
};

std::string encode(const std::vector<Instruction>& code) {
  Writer out;
  for (const Instruction& in : code) {
    out.put(in.opcode);
    out.put(in.relation);
    out.put(in.fold);
    for (const std::uint32_t word :
         {in.field, in.other, in.if_true, in.if_false, in.operand.late.value_or(no_late_operand)})
      out.put(word);
    out.put(static_cast<std::uint32_t>(in.operand.fixed.size()));
    for (const Value& value : in.operand.fixed) {
      const auto* text = std::get_if<std::string>(&value);
      const auto* number = std::get_if<double>(&value);
      out.put(text != nullptr ? text_tag : number != nullptr ? number_tag : integer_tag);
      if (text != nullptr) out.put_text(*text);
      if (text == nullptr) out.put(Cell::of(value).word);
    }
  }
  return std::move(out.bytes);
}

Value decode_value(Reader& in) {
  switch (in.get<Tag>()) {
    case integer_tag: return in.get<std::int64_t>();
    case number_tag: return std::bit_cast<double>(in.get<std::uint64_t>());
    case text_tag: return std::string{in.get_text()};
  }
  in.overran = true;
  return {};
}

Result<std::vector<Instruction>> decode(std::string_view bytes) {
  Reader in{bytes};
  std::vector<Instruction> code;
  while (!in.rest.empty() && !in.overran) {
    Instruction& next = code.emplace_back(
        Instruction{in.get<Opcode>(), in.get<Relation>(), in.get<bool>(), in.get<Slot>(), in.get<Slot>()});
    next.if_true = in.get<std::uint32_t>();
    next.if_false = in.get<std::uint32_t>();
    if (const auto late = in.get<std::uint32_t>(); late != no_late_operand) next.operand.late = late;
    for (auto count = in.get<std::uint32_t>(); count > 0 && !in.overran; --count)
      next.operand.fixed.push_back(decode_value(in));
  }
  if (in.overran) return Error{Code::bad_program, fmt::format("instruction {} is malformed", code.size() - 1)};
  return code;
}

// The rule passed its author's limits when it was saved, and may since have been combined with others.
Result<Program> compile_canonical(const Schema& schema, std::string_view rule) {
  constexpr Limits usual;
  const Limits limits{.rule_bytes = rule.size(),
                      .depth = Limits::deepest,
                      .operators = rule.size(),
                      .list_members = rule.size() + 16 * usual.list_members,
                      .pattern_bytes = rule.size(),
                      .pattern_states = 16 * usual.pattern_states};
  auto predicate = check(schema, rule, {limits, true});
  if (!predicate) return Error{Code::bad_program, "the stored rule is refused: " + predicate.error().message()};
  return compile(predicate.value());
}

Result<Reader> open_envelope(std::string_view bytes) {
  if (!bytes.starts_with(magic)) {
    return Error{Code::bad_program, "this is not a stored program", "make one with `stipule compile --to bytecode`"};
  }
  Reader in{bytes.substr(magic.size())};
  if (const auto version = in.get<std::uint32_t>(); version > format_version) {
    return Error{
        Code::bad_program,
        fmt::format("the program has format version {}, but this Stipule reads up to {}", version, format_version),
        "use a newer Stipule, or compile the rule again"};
  }
  const std::size_t checked = bytes.size() - sizeof(std::uint64_t);
  if (in.rest.size() < sizeof(std::uint64_t) ||
      Reader{bytes.substr(checked)}.get<std::uint64_t>() != XXH3_64bits(bytes.data(), checked)) {
    return Error{Code::bad_program, "the program is damaged or cut off: its checksum does not match",
                 "compile the rule again"};
  }
  in.rest.remove_suffix(sizeof(std::uint64_t));
  return in;
}

}  // namespace

Result<std::string> Program::save() const {
  const Schema& schema = predicate().schema();
  STIPULE_TRY(const Program canonical, compile_canonical(schema, predicate().canonical()));
  Writer out{std::string{magic}};
  out.put(format_version);
  out.put_text(schema.to_json());
  out.put_text(predicate().canonical());
  out.put(bytecode_version);
  out.put_text(encode(canonical.data().code));
  out.put(std::uint64_t{XXH3_64bits(out.bytes.data(), out.bytes.size())});
  return std::move(out.bytes);
}

Result<Program> Program::load(std::string_view bytes) {
  STIPULE_TRY(Reader in, open_envelope(bytes));
  const std::string_view schema_json = in.get_text();
  const std::string_view rule = in.get_text();
  const auto version = in.get<std::uint32_t>();
  const std::string_view stored_code = in.get_text();
  if (in.overran || !in.rest.empty())
    return Error{Code::bad_program, "the program's sections do not add up to its size"};

  const auto schema = Schema::parse(schema_json);
  if (!schema) return Error{Code::bad_program, "the stored schema is refused: " + schema.error().message()};
  STIPULE_TRY(Program program, compile_canonical(schema.value(), rule));
  if (version != bytecode_version) return program;

  STIPULE_TRY(auto code, decode(stored_code));
  STIPULE_CHECK(verify({program.predicate(), std::move(code)}));
  // Anyone can recompute a checksum. Sound code that does something else than its rule says is still a wrong rule.
  if (stored_code != encode(program.data().code))
    return Error{Code::bad_program, "the stored code is not that of the stored rule"};
  return program;
}

Result<Program> Program::load(std::string_view bytes, const Schema& schema) {
  STIPULE_TRY(const Program program, load(bytes));
  const Schema& stored = program.predicate().schema();
  if (stored.hash() != schema.hash()) {
    return Error{Code::bad_program,
                 fmt::format("the program was compiled for another schema ({}, not {})", stored.hash().substr(0, 12),
                             schema.hash().substr(0, 12)),
                 "compile the rule again; `stipule disasm` shows it"};
  }
  // The caller's schema may list the same fields in another order, and its slots are the ones that records use.
  return compile_canonical(schema, program.predicate().canonical());
}

}  // namespace stipule
