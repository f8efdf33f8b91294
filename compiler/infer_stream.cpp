#include "compiler/batch_walk.hpp"
#include "stipule/infer.hpp"

namespace stipule {
namespace {

struct Sampler {
  SchemaInference inference;
  Result<void> last = success();

  bool take(std::string_view record, bool /*is_line*/) { return (last = inference.add(record)).has_value(); }
  [[nodiscard]] Diagnostic fault() const { return last.error().diagnostics.front(); }
};

}  // namespace

Result<Schema> infer_schema(std::span<const Input> inputs) {
  Batcher batcher(inputs, Limits{}.record_bytes);
  Sampler sampler;
  Progress progress;
  for (Batch batch; batcher.next(batch, {});) {
    Walk walked = walk(batch, sampler, false);
    progress.place(walked);
    if (!walked.bad_records.empty()) return Error{walked.bad_records.front().diagnostic};
    if (walked.fatal) return Error{*walked.fatal};
  }
  return sampler.inference.finish();
}

}  // namespace stipule
