// A back end of your own: a rule as an LDAP search filter, for a directory whose attributes match exactly.
#include <iostream>
#include <stipule/predicate.hpp>

using namespace stipule;

struct Ldap {
  const Schema& schema;
  const Bound& bound;

  Result<std::string> operator()(const Condition& condition) const { return std::visit(*this, condition.node); }

  Result<std::string> operator()(const primitive::All& all) const { return group("&", all.members); }
  Result<std::string> operator()(const primitive::Any& any) const { return group("|", any.members); }
  Result<std::string> operator()(const primitive::Not& negation) const { return group("!", {*negation.test}); }
  Result<std::string> operator()(const primitive::Exists& test) const {
    return "(" + schema[test.field].column + "=*)";
  }
  Result<std::string> operator()(const primitive::Compare& test) const {
    // `Bound` gives the operand, whether the rule holds it or it comes from `now` or a parameter.
    const auto* text = std::get_if<std::string>(&bound.value(test.value));
    if (text == nullptr || test.relation != Relation::equal || test.ignore_case) return refuse();
    return "(" + schema[test.field].column + "=" + escaped(*text) + ")";
  }
  // Refuse what the target cannot run exactly.
  Result<std::string> operator()(const auto& /*test*/) const { return refuse(); }

  static Error refuse() { return {Code::unsupported_by_target, "this back end tests only text for equality"}; }

  static std::string escaped(std::string_view text) {
    std::string out;
    for (const char c : text)
      out += c == '(' ? "\\28" : c == ')' ? "\\29" : c == '*' ? "\\2a" : c == '\\' ? "\\5c" : std::string{c};
    return out;
  }

  Result<std::string> group(const std::string& sign, const std::vector<Condition>& members) const {
    std::string out = "(" + sign;
    for (const Condition& member : members) {
      STIPULE_TRY(const std::string written, (*this)(member));
      out += written;
    }
    return out + ")";
  }
};

Result<void> run() {
  STIPULE_TRY(auto schema,
              Schema::parse(R"({"fields": {"team": "string", "mail": "string"}, "params": {"mine": "string"}})"));
  STIPULE_TRY(auto rule, check(schema, "team != :mine and mail is not null"));
  STIPULE_TRY(auto bound, Bound::make(rule, Bindings{}.set("mine", "ops (night)")));
  STIPULE_TRY(auto filter, Ldap{schema, bound}(rule.condition()));
  std::cout << filter << '\n';  // (&(!(team=ops \28night\29))(mail=*))
  return success();
}

int main() try {
  const auto result = run();
  if (!result) std::cerr << to_string(result.error());
  return result ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
