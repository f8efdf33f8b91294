// The text syntax, as a PEGTL grammar. It never backtracks over a rule that has an action: once the first token of a
// form is seen, the rest is `expect`ed, and a failure there is the message that the user sees.
#pragma once

#include <tao/pegtl.hpp>

#include "validator/operators.hpp"

namespace stipule::grammar {

using namespace tao::pegtl;

enum class Wanted {
  condition,
  comparison,
  value,
  list,
  next_member,
  close,
  upper_bound,
  null,
  with,
  letter_case,
  question,
  name,
  end
};

/// Matches `Rule`, or ends the parse with what was wanted.
template <Wanted>
struct missing : success {};
template <class Rule, Wanted What>
struct expect : sor<Rule, missing<What>> {};

// clang-format off
struct blank_ : sor<space, utf8::one<0xA0, 0x202F, 0x3000>> {};
struct _ : star<blank_> {};
template <class Rule> struct token : seq<Rule, _> {};
template <char... Text> struct symbol : token<string<Text...>> {};

// Letters of any script, but no typographic quotes, dashes, spaces or mathematical signs.
struct letter : sor<alpha, one<'_'>, utf8::ranges<0xC0, 0x1FFF, 0x2C00, 0x2FFF, 0x3040, 0xFDFF, 0x10000, 0x10FFFF>> {};
struct word_rest : sor<letter, digit, one<'.'>> {};
template <class Text> struct whole : seq<Text, not_at<word_rest>> {};
#define STIPULE_WORD(text) whole<TAO_PEGTL_ISTRING(text)>
#define STIPULE_KEYWORD(text) token<STIPULE_WORD(text)>

struct reserved : sor<STIPULE_WORD("and"), STIPULE_WORD("or"), STIPULE_WORD("not"), STIPULE_WORD("true"),
                      STIPULE_WORD("false"), STIPULE_WORD("null"), STIPULE_WORD("now")> {};
struct word : seq<letter, star<word_rest>> {};
struct bare_name : seq<not_at<reserved>, word> {};

struct unclosed : seq<one<'"', '\'', '`'>> {};
template <char Quote> struct doubled : seq<one<Quote>, star<sor<two<Quote>, not_one<Quote>>>, one<Quote>> {};
struct backticked : sor<doubled<'`'>, seq<at<one<'`'>>, unclosed>> {};
struct name_ : sor<bare_name, backticked> {};

struct json_text : seq<one<'"'>, star<sor<seq<one<'\\'>, any>, not_one<'"'>>>, one<'"'>> {};
struct plain_text : doubled<'\''> {};
struct text : sor<json_text, plain_text, seq<at<one<'"', '\''>>, unclosed>> {};
struct number : seq<opt<one<'-', '+'>>, opt<one<'.'>>, digit, star<sor<seq<one<'e', 'E'>, one<'+', '-'>>, word_rest>>> {};
struct time_rest : star<sor<alnum, one<'+', '-', '/', ':', '.'>>> {};
struct time : seq<sor<STIPULE_WORD("now"), seq<rep<4, digit>, one<'-'>, digit>>, time_rest> {};
struct constant : sor<STIPULE_WORD("true"), STIPULE_WORD("false"), STIPULE_WORD("null")> {};
struct param_name : sor<word, backticked> {};
struct param : seq<one<':'>, expect<param_name, Wanted::name>> {};
struct other_field : name_ {};
struct value : token<sor<text, time, number, constant, param, other_field>> {};
struct operand : expect<value, Wanted::value> {};

struct list_open : one<'(', '['> {};
struct list_close : one<')', ']'> {};
struct members : seq<token<list_open>, sor<list_close, seq<operand, star<symbol<','>, operand>, expect<list_close, Wanted::next_member>>>, _> {};
struct list_operand : expect<sor<members, token<param>>, Wanted::list> {};
struct bounds_open : success {};
struct bounds : seq<bounds_open, operand, expect<STIPULE_KEYWORD("and"), Wanted::upper_bound>, operand> {};

/// The words of an operator; its action starts the test.
template <Op, class Words> struct op : token<Words> {};
template <class First, class Second> struct words : seq<First, _, Second> {};
struct not_word : STIPULE_WORD("not") {};
struct with : expect<STIPULE_WORD("with"), Wanted::with> {};
template <class Quantity> struct contains : seq<words<STIPULE_WORD("contains"), Quantity>, at<_, one<'(', '[', ':'>>> {};

struct comparison : sor<
    seq<sor<op<Op::ne, sor<string<'!', '='>, string<'<', '>'>>>,
            op<Op::lte, string<'<', '='>>, op<Op::lt, one<'<'>>,
            op<Op::gte, string<'>', '='>>, op<Op::gt, one<'>'>>,
            op<Op::eq, rep_min_max<1, 2, one<'='>>>>, operand>,
    seq<op<Op::between, STIPULE_WORD("between")>, bounds>> {};
struct is_null : words<STIPULE_WORD("is"), STIPULE_WORD("null")> {};
struct is_not_null : words<STIPULE_WORD("is"), words<not_word, STIPULE_WORD("null")>> {};
struct changed : STIPULE_WORD("changed") {};
struct infix_not : token<not_word> {};
struct case_word : expect<STIPULE_WORD("case"), Wanted::letter_case> {};
struct ignoring_case : words<STIPULE_WORD("ignoring"), case_word> {};
struct respecting_case : words<STIPULE_WORD("respecting"), case_word> {};

struct operation : sor<
    comparison,
    seq<sor<op<Op::in, STIPULE_WORD("in")>,
            op<Op::contains_any, contains<STIPULE_WORD("any")>>,
            op<Op::contains_all, contains<STIPULE_WORD("all")>>>, list_operand>,
    seq<sor<op<Op::contains, STIPULE_WORD("contains")>,
            op<Op::starts_with, words<STIPULE_WORD("starts"), with>>,
            op<Op::ends_with, words<STIPULE_WORD("ends"), with>>,
            op<Op::matches, STIPULE_WORD("matches")>>, operand>,
    token<sor<is_null, is_not_null, changed>>,
    seq<STIPULE_KEYWORD("is"), opt<token<not_word>>, missing<Wanted::null>>> {};

struct subject : name_ {};
struct close : expect<symbol<')'>, Wanted::close> {};
struct size_open : words<STIPULE_WORD("size"), one<'('>> {};
struct size_test : seq<token<size_open>, expect<token<subject>, Wanted::name>, close, opt<infix_not>,
                       expect<comparison, Wanted::comparison>> {};
struct field_test : seq<token<subject>, opt<infix_not>, expect<operation, Wanted::comparison>,
                        opt<token<sor<ignoring_case, respecting_case>>>> {};
struct test : sor<size_test, field_test> {};
struct ai_open : words<STIPULE_WORD("ai"), one<'('>> {};
struct ai : seq<token<ai_open>, expect<token<text>, Wanted::question>, close> {};
struct truth : sor<STIPULE_WORD("true"), STIPULE_WORD("false")> {};

struct disjunction;
struct group_open : one<'('> {};
struct group : seq<token<group_open>, disjunction, close> {};
struct prefix_not : sor<not_word, one<'!'>> {};
struct start : success {};
struct term : seq<start, star<token<prefix_not>>, expect<sor<group, token<truth>, ai, test>, Wanted::condition>> {};
struct conjunction : seq<start, list<term, sor<STIPULE_KEYWORD("and"), symbol<'&', '&'>>>> {};
struct disjunction : seq<start, list<conjunction, sor<STIPULE_KEYWORD("or"), symbol<'|', '|'>>>> {};
struct rule : seq<_, disjunction, expect<eof, Wanted::end>> {};
// clang-format on

#undef STIPULE_KEYWORD
#undef STIPULE_WORD

}  // namespace stipule::grammar
