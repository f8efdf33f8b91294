// Real engines, set up to be hostile: collations that ignore case, and a time zone that is not UTC.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "stipule/sql.hpp"

namespace stipule::testing {

/// Each field as JSON, by slot.
using Row = std::vector<std::string>;
using Rows = std::vector<std::vector<std::string>>;

class Database {
 public:
  /// PostgreSQL is started on first use, in a temporary folder, and stopped when the tests end.
  static std::unique_ptr<Database> open(Dialect dialect);
  virtual ~Database() = default;

  /// Throws on an error. NULL is returned as "NULL".
  virtual Rows run(const std::string& sql, const std::vector<Value>& params) = 0;
  /// Replaces the table `t`, whose column `id` counts from 0.
  void load(const Schema& schema, const std::vector<Row>& rows);
  /// Binds the parameters as a driver would after reading them from `Query::to_json`. Throws if the condition is NULL.
  std::vector<std::size_t> select(const Query& query);

 protected:
  [[nodiscard]] virtual std::string type_of(const Field& field) const = 0;
  /// Adds a member that is not null to the parameters, and returns the expression that stores it.
  [[nodiscard]] virtual std::string store(const Field& field, const std::string& json,
                                          std::vector<Value>& params) const = 0;
};

std::unique_ptr<Database> open_postgres();

}  // namespace stipule::testing
