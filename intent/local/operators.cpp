// The operators of the model's replies. Each follows its field, negation included, so the model
// decides what a condition is about before it decides which way round it goes.
#include <array>

#include "intent/local/vocabulary.hpp"

namespace stipule::local {
namespace {

bool always(const Field& /*field*/) { return true; }
bool is_list(const Field& field) { return field.list; }
bool is_scalar(const Field& field) { return !field.list; }
bool is_text(const Field& field) { return !field.list && field.kind == Kind::string; }
bool has_parts(const Field& field) { return field.list || field.kind == Kind::string; }

// Strings have an order too, but a sentence that seems to use it nearly always means a number.
bool is_ordered(const Field& field) {
  return !field.list && field.kind != Kind::boolean && field.kind != Kind::string &&
         (field.kind != Kind::enumeration || field.ordered);
}

constexpr auto table = std::to_array<Operator>({
    {"=", "=", "=", false, Shape::any_of, is_scalar},
    {"!=", "!=", "=", true, Shape::any_of, is_scalar},
    {"<", "<", "<", false, Shape::one, is_ordered},
    {"<=", "<=", "<=", false, Shape::one, is_ordered},
    {">", ">", ">", false, Shape::one, is_ordered},
    {">=", ">=", ">=", false, Shape::one, is_ordered},
    {"between", "between", "between", false, Shape::two, is_ordered},
    {"not between", "outside", "between", true, Shape::two, is_ordered},
    {"contains", "contains", "contains", false, Shape::any_of, has_parts},
    {"not contains", "lacks", "contains", true, Shape::any_of, has_parts},
    {"contains all", "contains all", "contains", false, Shape::all_of, is_list},
    {"starts with", "starts", "starts with", false, Shape::any_of, is_text},
    {"not starts with", "not starts", "starts with", true, Shape::any_of, is_text},
    {"ends with", "ends", "ends with", false, Shape::any_of, is_text},
    {"not ends with", "not ends", "ends with", true, Shape::any_of, is_text},
    {"matches", "matches", "matches", false, Shape::any_of, is_text},
    {"not matches", "not matches", "matches", true, Shape::any_of, is_text},
    {"is null", "is missing", "is null", false, Shape::nothing, always},
    {"is not null", "is present", "is not null", false, Shape::nothing, always},
    {"changed", "is changed", "changed", false, Shape::nothing, always},
    {"not changed", "is unchanged", "changed", true, Shape::nothing, always},
    {"size =", "# =", "=", false, Shape::count, is_list},
    {"size !=", "# !=", "!=", false, Shape::count, is_list},
    {"size <", "# <", "<", false, Shape::count, is_list},
    {"size <=", "# <=", "<=", false, Shape::count, is_list},
    {"size >", "# >", ">", false, Shape::count, is_list},
    {"size >=", "# >=", ">=", false, Shape::count, is_list},
    // Spellings that the model was not taught, but writes.
    {"contains all", "contains", "contains", false, Shape::all_of, is_list},
    {"is null", "= missing", "is null", false, Shape::nothing, always},
});

}  // namespace

std::span<const Operator> operators() { return table; }

std::string_view separator(Shape shape) { return shape == Shape::any_of ? "|" : "&"; }

}  // namespace stipule::local
