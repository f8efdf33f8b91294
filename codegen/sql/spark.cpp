// Spark SQL 3.4 or later. A cast to STRING drops a column's collation, and where there is none the optimiser drops the
// cast, so filters still reach the files.
#include "codegen/sql/dialect.hpp"

namespace stipule::codegen {

constinit const SqlDialect spark_dialect{
    .name = "Spark",
    .placeholders = {.native = Placeholders::named},
    // Its parser recurses once for each member of a chain, and 1,500 overflow the default stack.
    .limits = {.expression_height = 400, .never_in_names = "${"},
    // In `FROM t WHERE (TRUE)`, it takes WHERE for an alias and TRUE for a column's.
    .always = "1 = 1",
    .never = "1 = 0",
    .types = {"BOOLEAN", "BIGINT", "DOUBLE", "STRING", "STRING", "TIMESTAMP", "DATE"},
    .is_not_nan = "NOT isnan({0})",
    .as_bytes = "CAST({0} AS STRING)",
    .as_micros = "unix_micros({0})",
    .list_size = "coalesce(array_size({0}), 0)",
    .substrings = {"startswith({0}, {1})", "endswith({0}, {1})", "contains({0}, {1})"},
    .search = "{0} RLIKE {1}",
    .regex = {.syntax = {.word_boundary = ascii_boundary}, .backtracks = true},
    .most_spelled_out = 200,
    .unpack = "CAST(from_json({0}, 'ARRAY<STRING>') AS ARRAY<{1}>)",
    // Only the range reaches the files.
    .in_list = "{0} BETWEEN array_min({1}) AND array_max({1}) AND {0} IN (SELECT explode({1}))",
    .map_list = "transform({0}, _e -> {1})",
    .holds_one = "coalesce(array_contains({0}, {1}), FALSE)",
    // `arrays_overlap` and `array_except` tell -0 from 0.
    .holds_any = "coalesce(exists({0}, _e -> array_contains({1}, _e)), FALSE)",
    .holds_all = "forall({1}, _p -> coalesce(array_contains({0}, _p), FALSE))",
};

}  // namespace stipule::codegen
