// The shape that a rule has both before and after checking: tests under and, or and not.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace stipule {

/// A quantifier over a list of objects would be one more form, with its field in `test` and its body as the child.
enum class Form : std::uint8_t { all, any, negation, test, ai };

template <class Test>
struct Tree {
  Form form = Form::all;
  std::vector<Tree> children;
  Test test;  ///< for `test` and `ai`

  static Tree leaf(Test test, Form form = Form::test) { return {form, {}, std::move(test)}; }

  static Tree negation(Tree child) {
    Tree tree{Form::negation};
    tree.children.push_back(std::move(child));
    return tree;
  }

  /// A group of one member is that member.
  static Tree group(Form form, std::vector<Tree> members) {
    if (members.size() == 1) return std::move(members.front());
    return {form, std::move(members)};
  }

  [[nodiscard]] bool is_group() const { return form == Form::all || form == Form::any; }

  [[nodiscard]] std::size_t depth() const {
    std::size_t deepest = 0;
    for (const Tree& child : children) deepest = std::max(deepest, child.depth() + 1);
    return deepest;
  }

  template <class Visit>
  void each_leaf(const Visit& visit) const {
    if (form == Form::test || form == Form::ai) visit(*this);
    for (const Tree& child : children) child.each_leaf(visit);
  }
};

}  // namespace stipule
