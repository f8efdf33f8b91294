// The model's probability is spread over many replies. Those that spell the same rule add up, and those that code can
// rule out drop away. What the best rule holds of the rest is its confidence.
#include "intent/local/specialist.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "intent/local/doubts.hpp"
#include "intent/local/grammar.hpp"
#include "intent/local/prompt.hpp"
#include "intent/local/revision.hpp"
#include "intent/local/search.hpp"
#include "intent/meaning/meaning.hpp"
#include "intent/prompts/subset.hpp"

namespace stipule::local {
namespace {

// Chosen on the tuning sentences; docs/local-model.md has the figures.
constexpr double least_confidence = 0.85;
constexpr int most_replies = 6;

std::string refusal(const std::string& words) {
  const std::string part = words.empty() ? "the whole sentence" : ticked(words);
  return JsonObject{}.text("$cannot", fmt::format("it sees no fields with which to test {}", part)).str();
}

class Tally {
 public:
  Tally(const Request& request, const Revision& revision, const Vocabulary& vocabulary)
      : request_{request}, revision_{revision}, vocabulary_{vocabulary} {
    // The model was not trained on feedback. It only learns that its earlier rules are out.
    for (const Message& message : request.messages) {
      if (message.role == Message::Role::assistant) refused_.insert(message.text);
    }
  }

  void add(const Candidate& candidate) {
    const std::optional<Draft> draft = read_draft(vocabulary_, candidate.text);
    const bool is_first = std::exchange(is_first_, false);
    if (!draft || draft->cannot) {
      if (is_first && draft) fallback_ = Reply{.text = refusal(*draft->cannot)};
      return;
    }
    const Result<Predicate> rule = whole_rule(*draft);
    std::optional<std::string> doubt = rule ? find_doubt(vocabulary_, *draft) : rule.error().message();
    if (rule && refused_.contains(rule.value().to_text())) doubt = "it has no other rule that it trusts";
    if (doubt) {
      ruled_out_ += candidate.probability;
      if (is_first) fallback_.doubt = *doubt + (rule ? guess(rule.value().to_text()) : "");
      return;
    }
    Standing& standing = rules_.try_emplace(rule.value().canonical(), Standing{rule.value().to_text()}).first->second;
    standing.probability += candidate.probability;
    if (standing.probability > best_.probability) best_ = standing;
    if (is_first) fallback_ = {};
  }

  /// If `more` probability went the best rule's way.
  [[nodiscard]] double confidence(double more = 0) const {
    return std::min((best_.probability + more) / std::max(1 - ruled_out_, 0.1), 1.0);
  }

  [[nodiscard]] Reply reply() const {
    if (confidence() >= least_confidence) return {.text = best_.text, .confidence = confidence()};
    if (fallback_.doubt || !fallback_.text.empty()) return fallback_;
    return {.doubt = fmt::format("it gives its best guess only {:.0f}%{}", std::floor(confidence() * 100),
                                 guess(best_.text))};
  }

 private:
  struct Standing {
    std::string text;
    double probability = 0;
  };

  static std::string guess(const std::string& rule) { return fmt::format(" (the guess was: {})", printable(rule)); }

  [[nodiscard]] Result<Predicate> whole_rule(const Draft& draft) const {
    STIPULE_TRY(const Predicate part, check(request_.schema, draft.rule));
    STIPULE_TRY(Predicate rule, revision_.apply(part));
    STIPULE_CHECK(check_not_constant(rule));
    STIPULE_CHECK(check_meaning(rule, request_.sentence, request_.from));
    return rule;
  }

  const Request& request_;
  const Revision& revision_;
  const Vocabulary& vocabulary_;
  std::set<std::string> refused_;
  std::map<std::string, Standing> rules_;  // by canonical form
  Standing best_;
  double ruled_out_ = 0;
  bool is_first_ = true;
  Reply fallback_{.doubt = "it did not finish a rule"};  // why the likeliest reply gives no rule, if it does not
};

}  // namespace

Result<Reply> ask_specialist(const Server& server, const Request& request) {
  if (request.schema.fields().empty()) return Reply{.text = refusal("")};
  const Revision revision{request.from, request.sentence};
  if (std::optional<Reply> settled = revision.without_model()) return std::move(*settled);

  const Schema schema = relevant_fields(request.schema, revision.condition(), prompt_room(request.schema));
  const Vocabulary vocabulary{schema, revision.condition()};
  ReplySearch search{server, request, prompt_head(schema, vocabulary) + prompt_question(vocabulary),
                     grammar(vocabulary)};
  Tally tally{request, revision, vocabulary};
  for (int count = 0; count < most_replies; ++count) {
    if (tally.confidence() >= least_confidence || tally.confidence(search.unexplored()) < least_confidence) break;
    STIPULE_TRY(const std::optional<Candidate> candidate, search.next());
    if (candidate) tally.add(*candidate);
  }
  Reply reply = tally.reply();
  reply.usage = search.usage();
  return reply;
}

}  // namespace stipule::local
