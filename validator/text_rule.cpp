// From text to the syntax tree: the actions of `text_grammar.hpp`. Operands are built as the JSON form would spell
// them, so the checks that follow do not know which front end ran.
#include <fmt/core.h>

#include "validator/number.hpp"
#include "validator/syntax.hpp"
#include "validator/text.hpp"
#include "validator/text_grammar.hpp"

namespace stipule {
namespace {

namespace g = grammar;
using Type = Json::Type;
using Input = tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy, tao::pegtl::eol::lf, const char*>;

struct Stop {};

std::string undoubled(std::string_view quoted) {
  std::string out;
  for (std::size_t i = 1; i + 1 < quoted.size(); i += quoted[i] == quoted.front() ? 2 : 1) out += quoted[i];
  return out;
}

std::string name_of(std::string_view token) { return token.starts_with('`') ? undoubled(token) : std::string{token}; }
bool begins_with(std::string_view word, char lower) { return (word.front() | 0x20) == lower; }

class Builder {
 public:
  Builder(std::string_view source, const Limits& limits, Faults& faults)
      : source_(source), limits_(limits), faults_(faults) {}

  // A parse that has failed cannot go on, and PEGTL is left by throwing.
  [[noreturn]] void stop(std::string_view at, Diagnostic diagnostic) {
    faults_.add(span(at), std::move(diagnostic));
    throw Stop{};
  }

  [[noreturn]] void missing(std::string_view at, g::Wanted wanted);

  void open_level() { levels_.push_back({trees_.size(), 0}); }

  void close_level(Form form) {
    const Level level = levels_.back();
    levels_.pop_back();
    const auto first = trees_.begin() + static_cast<std::ptrdiff_t>(level.first);
    if (trees_.end() - first > 1) {
      std::vector<Syntax> members(std::make_move_iterator(first), std::make_move_iterator(trees_.end()));
      trees_.resize(level.first);
      trees_.push_back({form, std::move(members)});
    }
    for (std::size_t i = 0; i < level.negations; ++i) trees_.back() = Syntax::negation(std::move(trees_.back()));
    negations_ -= level.negations;
  }

  void negate(std::string_view at) {
    ++levels_.back().negations;
    refuse_past_depth(at, ++negations_);
  }
  void open_bracket(std::string_view at) { refuse_past_depth(at, ++brackets_); }
  void close_bracket() { --brackets_; }

  void subject(std::string_view name) {
    test.field = name_of(name);
    test.field_span = span(name);
  }

  void operation(std::string_view words, Op op) {
    test.op = op == Op::in && std::exchange(negated, false) ? Op::nin : op;
    test.op_span = span(trim(words));
  }

  void flag(std::string_view words, Op op, bool value) {
    operation(words, op);
    operand(words, Type::boolean, value ? "true" : "false");
  }

  void letter_case(std::string_view words) {
    test.ignore_case = begins_with(words, 'i');
    test.case_span = span(words);
  }

  Json& operand(std::string_view at, Type type, std::string text) {
    if (++values_ > limits_.list_members + 2 * limits_.operators) {
      stop(at, {Code::too_many_operators, fmt::format("there are more than {} values", values_ - 1)});
    }
    Json value{type, std::move(text), {}, {}, span(at)};
    if (!test.operand.is(Type::list)) return test.operand = std::move(value);
    test.operand.span.end = value.span.end;
    return test.operand.items.emplace_back(std::move(value));
  }

  void reference(std::string_view at, std::string key, std::string_view name) {
    operand(at, Type::object, {}).items.push_back({Type::string, name_of(name), {}, std::move(key), span(at)});
  }

  void json_text(std::string_view quoted) {
    if (std::ranges::none_of(quoted, [](char c) { return c == '\\' || (c >= 0 && c < ' '); })) {
      operand(quoted, Type::string, std::string{quoted.substr(1, quoted.size() - 2)});
      return;
    }
    auto parsed = parse_json(quoted);
    if (!parsed)
      stop(quoted, {Code::syntax, parsed.error().message(),
                    "double quotes take JSON's escapes; in single quotes, `\\` is an ordinary character"});
    operand(quoted, Type::string, std::move(parsed.value().text));
  }

  void number(std::string_view digits) {
    if (!is_json_number(digits)) {
      stop(digits, {Code::syntax, fmt::format("{} is not a number", ticked(digits)),
                    "write numbers as 5, -0.25 or 1e6, with no unit or leading zero, and put text in quotes"});
    }
    operand(digits, Type::number, std::string{digits});
  }

  void time(std::string_view text) {
    operand(text, Type::string, is_digit(text.front()) ? std::string{text} : fmt::format("now{}", text.substr(3))).key =
        bare_time;
  }

  void close_list(std::string_view bracket) {
    if ((source_[test.operand.span.begin] == '(') != (bracket == ")")) missing(bracket, g::Wanted::next_member);
    test.operand.span.end = span(bracket).end;
  }

  void finish_test(std::string_view at, Form form) {
    Syntax leaf = Syntax::leaf(std::exchange(test, {}), form);
    push(at, std::exchange(negated, false) ? Syntax::negation(std::move(leaf)) : std::move(leaf));
  }

  void push(std::string_view at, Syntax tree) {
    if (++leaves_ > limits_.operators) {
      stop(at, {Code::too_many_operators, fmt::format("the rule has more than {} tests", limits_.operators)});
    }
    trees_.push_back(std::move(tree));
  }

  Syntax take() { return std::move(trees_.back()); }

  SyntaxTest test;
  bool negated = false;

 private:
  struct Level {
    std::size_t first;
    std::size_t negations;
  };

  [[nodiscard]] Span span(std::string_view text) const {
    const auto begin = static_cast<std::size_t>(text.data() - source_.data());
    return {begin, begin + text.size()};
  }

  void refuse_past_depth(std::string_view at, std::size_t depth) {
    if (depth > limits_.depth)
      stop(at, {Code::too_deep, fmt::format("the rule is nested more than {} deep", limits_.depth)});
  }

  std::string_view source_;
  const Limits& limits_;
  Faults& faults_;
  std::vector<Syntax> trees_;
  std::vector<Level> levels_;
  std::size_t brackets_ = 0;
  std::size_t negations_ = 0;
  std::size_t leaves_ = 0;
  std::size_t values_ = 0;
};

std::string advice(std::string_view found, g::Wanted wanted, std::span<const std::string> allowed) {
  for (const std::string_view quote : {"“", "”", "‘", "’", "„", "«"}) {
    if (found.starts_with(quote)) return "use straight quotes: \" or '";
  }
  if (found == "like" || found == "LIKE") return "use `contains`, `starts with` or `matches`";
  if (found == "," && wanted == g::Wanted::end) return "join tests with `and`, and write numbers without separators";
  if (found == "-" && wanted == g::Wanted::comparison) return "put a name with a hyphen in backticks";
  if (found == "-" || found == "+") return "there is no arithmetic; date maths has no spaces, as in now-7d";
  if (wanted == g::Wanted::null) return "compare with `=` or `!=`; `is` takes only `null`";
  std::string help = did_you_mean(found, allowed);
  if (!help.empty() && found.size() > 2) return help;
  return wanted == g::Wanted::comparison ? "a boolean is tested with `= true`, and a name with spaces goes in backticks"
                                         : "";
}

void Builder::missing(std::string_view at, g::Wanted wanted) {
  constexpr std::array expected{"a condition",
                                "an operator",
                                "a value",
                                "a list in brackets",
                                "`,` or the end of the list",
                                "`)`",
                                "`and` and the upper bound",
                                "`null`",
                                "`with`",
                                "`case`",
                                "a question in quotes",
                                "a name",
                                "`and`, `or` or the end of the rule"};
  std::string_view found = source_.substr(span(at).begin);
  Input input(found.data(), found.size(), "");
  tao::pegtl::parse<g::sor<g::plus<g::word_rest>, g::opt<g::utf8::any>>>(input);
  found = {found.data(), input.current()};

  std::vector<std::string> allowed;
  for (const Operator& row : operators) {
    if (wanted == g::Wanted::comparison && row.op != Op::size && (row.compares() || !test.of_size))
      allowed.emplace_back(row.text);
  }
  std::string help = trim(source_).starts_with("```") ? "remove the code fence" : advice(found, wanted, allowed);
  stop(found, {Code::syntax,
               fmt::format("expected {}, found {}", expected[static_cast<std::size_t>(wanted)],
                           found.empty() ? "the end of the rule" : ticked(found)),
               std::move(help),
               test.field,
               {},
               std::move(allowed)});
}

template <class Rule>
struct Action : tao::pegtl::nothing<Rule> {};

#define STIPULE_ACTION(...)                                            \
  {                                                                    \
    template <class Matched>                                           \
    static void apply(const Matched& in, Builder& b) {                 \
      [[maybe_unused]] const std::string_view text = in.string_view(); \
      __VA_ARGS__;                                                     \
    }                                                                  \
  }

// clang-format off
template <g::Wanted What> struct Action<g::missing<What>> STIPULE_ACTION(b.missing(text, What));
template <> struct Action<g::unclosed> STIPULE_ACTION(b.stop(text, {Code::syntax, "this quote is never closed"}));

template <> struct Action<g::json_text> STIPULE_ACTION(b.json_text(text));
template <> struct Action<g::plain_text> STIPULE_ACTION(b.operand(text, Type::string, undoubled(text)));
template <> struct Action<g::number> STIPULE_ACTION(b.number(text));
template <> struct Action<g::time> STIPULE_ACTION(b.time(text));
template <> struct Action<g::constant> STIPULE_ACTION(
    b.operand(text, begins_with(text, 'n') ? Type::null : Type::boolean, begins_with(text, 't') ? "true" : "false"));
template <> struct Action<g::param> STIPULE_ACTION(b.reference(text, "$param", text.substr(1)));
template <> struct Action<g::other_field> STIPULE_ACTION(b.reference(text, "$field", text));
template <> struct Action<g::list_open> STIPULE_ACTION(b.operand(text, Type::list, {}));
template <> struct Action<g::list_close> STIPULE_ACTION(b.close_list(text));
template <> struct Action<g::bounds_open> STIPULE_ACTION(b.operand(text, Type::list, {}));

template <Op Which, class Words> struct Action<g::op<Which, Words>> STIPULE_ACTION(b.operation(text, Which));
template <> struct Action<g::is_null> STIPULE_ACTION(b.flag(text, Op::exists, false));
template <> struct Action<g::is_not_null> STIPULE_ACTION(b.flag(text, Op::exists, true));
template <> struct Action<g::changed> STIPULE_ACTION(b.flag(text, Op::changed, true));
template <> struct Action<g::infix_not> STIPULE_ACTION(b.negated = true);
template <> struct Action<g::ignoring_case> STIPULE_ACTION(b.letter_case(text));
template <> struct Action<g::respecting_case> STIPULE_ACTION(b.letter_case(text));
template <> struct Action<g::subject> STIPULE_ACTION(b.subject(text));
template <> struct Action<g::size_open> STIPULE_ACTION(b.test.of_size = true);
template <> struct Action<g::test> STIPULE_ACTION(b.finish_test(text, Form::test));
template <> struct Action<g::ai_open> STIPULE_ACTION(b.operation(text.substr(0, 2), Op::eq));
template <> struct Action<g::ai> STIPULE_ACTION(b.finish_test(text, Form::ai));
template <> struct Action<g::truth> STIPULE_ACTION(b.push(text, {begins_with(text, 't') ? Form::all : Form::any}));

template <> struct Action<g::group_open> STIPULE_ACTION(b.open_bracket(text));
template <> struct Action<g::group> STIPULE_ACTION(b.close_bracket());
template <> struct Action<g::prefix_not> STIPULE_ACTION(b.negate(text));
template <> struct Action<g::start> STIPULE_ACTION(b.open_level());
template <> struct Action<g::term> STIPULE_ACTION(b.close_level(Form::all));
template <> struct Action<g::conjunction> STIPULE_ACTION(b.close_level(Form::all));
template <> struct Action<g::disjunction> STIPULE_ACTION(b.close_level(Form::any));
// clang-format on

}  // namespace

Syntax read_text_rule(std::string_view source, const Limits& limits, Faults& faults) {
  Builder builder(source, limits, faults);
  Input input(source.data(), source.size(), "");
  try {
    if (const std::size_t at = find_invalid_utf8(source); at != std::string_view::npos) {
      builder.stop(source.substr(at, 1),
                   {Code::syntax, looks_like_utf16(source) ? "the text is UTF-16" : "the text is not UTF-8",
                    "save it as UTF-8"});
    }
    tao::pegtl::parse<g::rule, Action>(input, builder);
    return builder.take();
  } catch (const Stop&) {
    return {};
  }
}

bool is_bare_name(std::string_view name) {
  Input input(name.data(), name.size(), "");
  return tao::pegtl::parse<g::seq<g::bare_name, g::eof>>(input);
}

}  // namespace stipule
