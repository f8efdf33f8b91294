#include "codegen/sql/nesting.hpp"

#include <algorithm>
#include <array>

namespace stipule::codegen {
namespace {

Expression chain(std::span<const Expression> members, std::string_view keyword) {
  Expression out{"("};
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (i > 0) out.sql.append(" ").append(keyword).append(" ");
    out.sql += members[i].sql;
    // Below a later member lie the bracket, all to its left and the keyword; below the first, only the bracket.
    out.stack = std::max(out.stack, members[i].stack + (i == 0 ? 1 : 3));
    out.height = std::max(out.height, members[i].height) + members[i].terms - (i == 0 ? 1 : 0);
  }
  out.sql += ')';
  return out;
}

Expression chain_in_parts(std::vector<Expression> members, std::string_view keyword, const EngineLimits& limits) {
  constexpr std::size_t longest = 100;
  while (limits.expression_height != 0 && members.size() > longest) {
    std::vector<Expression> parts;
    for (std::size_t at = 0; at < members.size(); at += longest) {
      parts.push_back(chain(std::span{members}.subspan(at, std::min(longest, members.size() - at)), keyword));
    }
    members = std::move(parts);
  }
  return chain(members, keyword);
}

}  // namespace

Expression join_expressions(std::vector<Expression> members, std::string_view keyword, const EngineLimits& limits) {
  // A member costs the least stack when it comes first, but there each later member adds to its height.
  const auto deepest = std::ranges::max_element(members, {}, &Expression::stack);
  if (limits.parser_stack == 0 || deepest->stack <= 6) return chain_in_parts(std::move(members), keyword, limits);
  Expression first = std::move(*deepest);
  members.erase(deepest);
  Expression others =
      members.size() == 1 ? std::move(members.front()) : chain_in_parts(std::move(members), keyword, limits);
  return chain(std::array{std::move(first), std::move(others)}, keyword);
}

}  // namespace stipule::codegen
