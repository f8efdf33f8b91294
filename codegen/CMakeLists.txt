stipule_library(codegen
  backtracking.cpp mongo.cpp operands.cpp postgrest.cpp regex.cpp target_writer.cpp
  sql/forms.cpp sql/nesting.cpp sql/placeholders.cpp sql/statement.cpp sql/writer.cpp
  sql/clickhouse.cpp sql/duckdb.cpp sql/mysql.cpp sql/postgres.cpp sql/spark.cpp sql/sqlite.cpp)
target_link_libraries(stipule_codegen PUBLIC stipule_validator)

# SQLite loads this; it needs SQLite's header but does not link its library.
find_path(SQLITE_INCLUDE_DIR sqlite3ext.h REQUIRED)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
add_library(stipule_sqlite MODULE sql/sqlite_extension.cpp)
set_target_properties(stipule_sqlite PROPERTIES PREFIX "")
target_include_directories(stipule_sqlite SYSTEM PRIVATE ${SQLITE_INCLUDE_DIR})
target_link_libraries(stipule_sqlite PRIVATE PkgConfig::re2)
