#include <fmt/core.h>

#include "compiler/machine.hpp"
#include "compiler/record_reader.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

// A caller's text has no padding after it, so it is copied. The reader is made on first use.
class PaddedReader {
 public:
  Result<const Cell*> read(const Predicate& predicate, std::string_view json) {
    if (json.size() > Limits{}.record_bytes) {
      return Error{Code::bad_record, fmt::format("the record is larger than {} bytes", Limits{}.record_bytes)};
    }
    if (!reader_) reader_.emplace(predicate.schema(), predicate.fields());
    json = without_byte_order_mark(json);
    copy_.assign(json).append(json_padding, ' ');
    if (!reader_->read({copy_.data(), json.size()})) return Error{reader_->fault()};
    return reader_->cells();
  }

 private:
  std::optional<RecordReader> reader_;
  std::string copy_;
};

}  // namespace

struct Matcher::State {
  Program program;
  Result<Machine> machine;
  std::vector<Cell> nothing;
  PaddedReader current;
  PaddedReader previous;

  Verdict run(const Cell* cells, const Cell* before) {
    if (!machine) return machine.assume_error();
    STIPULE_CHECK(machine.assume_value().tick());
    return machine.assume_value().run(cells, before);
  }
};

Matcher::Matcher(const Program& program)
    : state_(new State{program, Machine::make(program, {}),
                       std::vector<Cell>(program.predicate().schema().fields().size())}) {}
Matcher::Matcher(Matcher&&) noexcept = default;
Matcher& Matcher::operator=(Matcher&&) noexcept = default;
Matcher::~Matcher() = default;

Result<void> Matcher::bind(const Bindings& bindings) {
  state_->machine = Machine::make(state_->program, bindings);
  if (!state_->machine) return state_->machine.error();
  return success();
}

Verdict Matcher::matches(std::string_view json) {
  STIPULE_TRY(const Cell* cells, state_->current.read(state_->program.predicate(), json));
  return state_->run(cells, state_->nothing.data());
}

Verdict Matcher::matches(std::string_view json, std::string_view previous_json) {
  STIPULE_TRY(const Cell* cells, state_->current.read(state_->program.predicate(), json));
  STIPULE_TRY(const Cell* before, state_->previous.read(state_->program.predicate(), previous_json));
  return state_->run(cells, before);
}

Verdict Matcher::matches(const Record& record) {
  STIPULE_CHECK(record.expect_schema(state_->program.predicate().schema()));
  return state_->run(record.cells().data(), state_->nothing.data());
}

Verdict Matcher::matches(const Record& record, const Record& previous) {
  STIPULE_CHECK(record.expect_schema(state_->program.predicate().schema()));
  STIPULE_CHECK(previous.expect_schema(record.schema()));
  return state_->run(record.cells().data(), previous.cells().data());
}

}  // namespace stipule
