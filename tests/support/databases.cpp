#include "support/databases.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include "support/helpers.hpp"
#include "validator/number.hpp"
#include "validator/text.hpp"

namespace stipule::testing {
namespace {

Value value_of(const Json& json) {
  if (json.is(Json::Type::null)) return {};
  if (json.is(Json::Type::boolean)) return json.is_true();
  if (!json.is(Json::Type::number)) return json.is(Json::Type::string) ? json.text : to_json(json);
  if (json.text.find_first_of(".eE") == std::string::npos) return read_integer(json.text).value();
  return read_double(json.text).value();
}

class Sqlite : public Database {
 public:
  Sqlite() {
    sqlite3_open(":memory:", &database_);
    sqlite3_enable_load_extension(database_, 1);
    if (sqlite3_load_extension(database_, STIPULE_BUILD "/lib/stipule_sqlite", nullptr, nullptr) != SQLITE_OK) {
      throw std::runtime_error("cannot load the extension");
    }
  }
  ~Sqlite() override { sqlite3_close(database_); }

  Rows run(const std::string& sql, const std::vector<Value>& params) override {
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(database_, sql.c_str(), -1, &statement, nullptr);
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owned(statement, sqlite3_finalize);
    if (!owned) throw std::runtime_error(sqlite3_errmsg(database_));
    if (sqlite3_bind_parameter_count(statement) != std::ssize(params))
      throw std::runtime_error("wrong number of parameters");
    int index = 0;
    for (const Value& param : params) {
      ++index;
      if (const auto* flag = std::get_if<bool>(&param)) sqlite3_bind_int(statement, index, *flag ? 1 : 0);
      if (const auto* integer = std::get_if<std::int64_t>(&param)) sqlite3_bind_int64(statement, index, *integer);
      if (const auto* number = std::get_if<double>(&param)) sqlite3_bind_double(statement, index, *number);
      if (const auto* text = std::get_if<std::string>(&param))
        sqlite3_bind_text(statement, index, text->data(), static_cast<int>(text->size()), nullptr);
    }
    Rows rows;
    int status = 0;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
      std::vector<std::string>& row = rows.emplace_back();
      for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
        row.emplace_back(text != nullptr ? text : "NULL");
      }
    }
    if (status != SQLITE_DONE) throw std::runtime_error(sqlite3_errmsg(database_));
    return rows;
  }

 private:
  [[nodiscard]] std::string type_of(const Field& field) const override {
    return field.list || field.kind >= Kind::string ? "TEXT COLLATE NOCASE"
           : field.kind == Kind::number             ? "REAL"
                                                    : "INTEGER";
  }

  [[nodiscard]] std::string store(const Field& /*field*/, const std::string& json,
                                  std::vector<Value>& params) const override {
    params.push_back(value_of(must(parse_json(json))));
    return "?";
  }

  sqlite3* database_ = nullptr;
};

}  // namespace

std::unique_ptr<Database> Database::open(Dialect dialect) {
  return dialect == Dialect::sqlite ? std::make_unique<Sqlite>() : open_postgres();
}

void Database::load(const Schema& schema, const std::vector<Row>& rows) {
  std::string columns;
  for (const Field& field : schema.fields())
    columns += fmt::format(", {} {}", enclosed(field.column, '"'), type_of(field));
  run("DROP TABLE IF EXISTS t", {});
  run(fmt::format("CREATE TABLE t (id integer{})", columns), {});
  for (std::size_t id = 0; id < rows.size(); ++id) {
    std::string values;
    std::vector<Value> params;
    for (Slot slot = 0; slot < rows[id].size(); ++slot)
      values += ", " + (rows[id][slot] == "null" ? "NULL" : store(schema[slot], rows[id][slot], params));
    run(fmt::format("INSERT INTO t VALUES ({}{})", id, values), params);
  }
}

std::vector<std::size_t> Database::select(const Query& query) {
  const Json compiled = must(parse_json(query.to_json()));
  std::vector<Value> params;
  for (const Json& param : compiled["params"].items) params.push_back(value_of(param));
  std::vector<std::size_t> ids;
  for (const auto& row : run(fmt::format("SELECT id, {} FROM t ORDER BY id", compiled["where"].text), params)) {
    if (row[1] == "NULL") throw std::runtime_error("the condition is NULL for row " + row[0]);
    if (row[1] == "1" || row[1] == "t") ids.push_back(std::stoul(row[0]));
  }
  return ids;
}

}  // namespace stipule::testing
