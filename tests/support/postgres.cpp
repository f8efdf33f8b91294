#include <fmt/core.h>
#include <libpq-fe.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "intent/runners/process.hpp"
#include "support/databases.hpp"
#include "support/helpers.hpp"

namespace stipule::testing {
namespace {

using namespace std::chrono_literals;

// It listens only on a socket in its own folder.
class Server {
 public:
  Server() {
    const std::string programs = must(run_program({{"pg_config", "--bindir"}}, 1000, 10s)).text;
    const auto command = [&](std::string_view program, const std::vector<std::string>& arguments) {
      Command made{{fmt::format("{}/{}", programs.substr(0, programs.size() - 1), program), "-D",
                    (folder.path / "data").string()}};
      made.arguments.insert(made.arguments.end(), arguments.begin(), arguments.end());
      // PostgreSQL refuses to run as root.
      if (geteuid() == 0)
        made.arguments.insert(made.arguments.begin(),
                              {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--pdeathsig=QUIT"});
      return made;
    };
    if (geteuid() == 0 && chown(folder.path.c_str(), 65534, 65534) != 0)
      throw std::runtime_error("cannot hand over the folder");
    must(run_program(
        command("initdb", {"--no-sync", "--username=test", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"}),
        100'000, 120s));
    process_ = must(Process::start(command(
        "postgres", {"-F", "-p", "5432", "-k", folder.path.string(), "-h", "", "-c", "jit=off", "-c",
                     "TimeZone=Asia/Kathmandu", "-c", "DateStyle=SQL,DMY", "-c", "dynamic_shared_memory_type=mmap"})));
    address = fmt::format("host={} port=5432 user=test dbname=postgres", folder.path.string());
    for (int tries = 0; PQping(address.c_str()) != PQPING_OK; ++tries) {
      if (process_->wait(50ms) || tries == 1200)
        throw std::runtime_error("PostgreSQL did not start: " + process_->log());
    }
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  // Killing it would leave its shared memory behind.
  ~Server() {
    kill(std::atoi(read_whole(folder.path / "data/postmaster.pid").c_str()), SIGQUIT);
    process_->wait(10s);
  }

  TemporaryFolder folder;
  std::string address;

 private:
  std::unique_ptr<Process> process_;
};

class Postgres : public Database {
 public:
  explicit Postgres(const std::string& address) : connection_(PQconnectdb(address.c_str()), PQfinish) {
    PQclear(PQexec(connection_.get(),
                   "SET client_min_messages = error; CREATE COLLATION IF NOT EXISTS loose "
                   "(provider = icu, locale = 'und-u-ks-level1', deterministic = false)"));
  }

  Rows run(const std::string& sql, const std::vector<Value>& params) override {
    std::vector<std::string> texts;
    std::vector<const char*> pointers;
    texts.reserve(params.size());
    pointers.reserve(params.size());
    for (const Value& param : params) {
      pointers.push_back(
          texts.emplace_back(std::holds_alternative<std::string>(param) ? std::get<std::string>(param) : to_json(param))
              .c_str());
    }
    const std::unique_ptr<PGresult, void (*)(PGresult*)> result(
        PQexecParams(connection_.get(), sql.c_str(), static_cast<int>(params.size()), nullptr, pointers.data(), nullptr,
                     nullptr, 0),
        PQclear);
    if (PQresultStatus(result.get()) > PGRES_TUPLES_OK) throw std::runtime_error(PQerrorMessage(connection_.get()));
    Rows rows(static_cast<std::size_t>(PQntuples(result.get())));
    for (int row = 0; row < std::ssize(rows); ++row) {
      for (int column = 0; column < PQnfields(result.get()); ++column) {
        rows[static_cast<std::size_t>(row)].emplace_back(
            PQgetisnull(result.get(), row, column) != 0 ? "NULL" : PQgetvalue(result.get(), row, column));
      }
    }
    return rows;
  }

 private:
  static std::string scalar_type(const Field& field) {
    constexpr std::array types{"boolean", "bigint", "float8", "text", "varchar", "timestamptz", "date"};
    return types[static_cast<std::size_t>(field.kind)];
  }

  [[nodiscard]] std::string type_of(const Field& field) const override {
    return scalar_type(field) + (field.list ? "[]" : "") +
           (field.kind == Kind::string || field.kind == Kind::enumeration ? " COLLATE loose" : "");
  }

  [[nodiscard]] std::string store(const Field& field, const std::string& json,
                                  std::vector<Value>& params) const override {
    // PostgreSQL rounds digits below a microsecond and refuses large offsets, so it is given the instant in UTC.
    params.emplace_back(field.kind == Kind::timestamp
                            ? json_string(to_string(must(parse_instant(must(parse_json(json)).text))))
                            : json);
    const std::string cast = (field.kind == Kind::integer ? "::numeric::" : "::") + scalar_type(field);
    if (field.list)
      return fmt::format("ARRAY(SELECT e{} FROM json_array_elements_text(${}::json) AS e)", cast, params.size());
    return fmt::format("(${}::json #>> '{{}}'){}", params.size(), cast);
  }

  std::unique_ptr<PGconn, void (*)(PGconn*)> connection_;
};

}  // namespace

std::unique_ptr<Database> open_postgres() {
  static const Server server;
  return std::make_unique<Postgres>(server.address);
}

}  // namespace stipule::testing
