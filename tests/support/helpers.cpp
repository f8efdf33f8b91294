#include "support/helpers.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace stipule::testing {

std::string repeated(std::string_view text, std::size_t times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

std::string read_whole(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::vector<Json> read_cases(std::string_view file) {
  std::istringstream lines(read_whole(std::filesystem::path{STIPULE_SOURCE} / "tests/data" / file));
  std::vector<Json> cases;
  for (std::string line; std::getline(lines, line);) cases.push_back(must(parse_json(line)));
  if (cases.empty()) throw std::runtime_error("no cases");
  return cases;
}

Bindings bindings_of(const Json& test_case) {
  Bindings bindings;
  if (const Json* now = test_case.find("now")) bindings.now = must(parse_instant(now->text));
  for (const Json& param : test_case["params"].items) bindings.params[param.key] = to_json(param);
  return bindings;
}

const Schema& shop() {
  static const Schema schema = must(Schema::parse(R"({
    "fields": {
      "total": "number", "items": "integer", "paid": "boolean", "name": "string", "tags": "string[]",
      "user.age": "integer", "unit price": {"kind": "integer", "unit": "cents"},
      "subject": {"kind": "string", "ignoreCase": true},
      "region": {"enum": ["US", "EU", "APAC"]}, "tier": {"enum": ["free", "plus", "gold"], "ordered": true},
      "at": {"kind": "timestamp", "column": "created_at"}, "day": "date"
    },
    "params": {"me": "string", "team": "string[]", "limit": "integer", "since": "timestamp"}})"));
  return schema;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = (std::filesystem::temp_directory_path() / "stipule-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  path = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path / name, std::ios::binary) << bytes;
  return (path / name).string();
}

}  // namespace stipule::testing
