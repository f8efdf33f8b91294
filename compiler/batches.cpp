#include "compiler/batches.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/tokens.hpp"
#include "validator/text.hpp"

namespace stipule {
namespace {

// Small enough to stay in a core's own cache between being read and being parsed.
constexpr std::size_t batch_bytes = std::size_t{128} << 10U;

// A line that begins with `{` after one that ends with `}`: no record holds that, whatever came before.
std::size_t last_sure_boundary(std::string_view text, std::size_t from) {
  constexpr std::size_t searched = std::size_t{32} << 10U;
  from = std::max({from, text.size() - std::min(text.size(), searched), std::size_t{3}});
  for (std::size_t at = text.size(); at-- > from;) {
    if (text[at] == '{' && text[at - 1] == '\n' && text[at - (text[at - 2] == '\r' ? 3 : 2)] == '}') return at;
  }
  return 0;
}

}  // namespace

std::size_t skip_blank(std::string_view text, std::size_t at) {
  while (at < text.size() && (is_space(text[at]) || text.substr(at).starts_with(byte_order_mark))) {
    at += is_space(text[at]) ? 1 : byte_order_mark.size();
  }
  return at;
}

std::optional<std::size_t> indent_at(std::string_view text, std::size_t at) {
  const std::string_view before = text.substr(0, text.substr(0, at).find_last_not_of(" \t") + 1);
  if (!before.empty() && before.back() != '\n' && !before.ends_with(byte_order_mark)) return std::nullopt;
  return at - before.size();
}

bool Batcher::next(Batch& batch, const std::stop_token& stop) {
  if (inputs_.empty()) return false;
  batch.input = &inputs_.front();
  batch.elements.reset();
  batch.fault.reset();
  batch.size = left_over_.size();
  if (batch.buffer.size() < batch.size) batch.buffer.resize(batch.size);
  std::ranges::copy(left_over_, batch.buffer.begin());

  cut_ = 0;
  while (cut_ == 0 && !ended_ && !batch.fault) {
    const std::size_t fresh = batch.size;
    fill(batch, stop);
    if (!batch.fault) cut(batch, fresh);
    if (!batch.fault && batch.size - cut_ > record_bytes_ + 2) {
      refuse(batch, fmt::format("a record is larger than {} bytes", record_bytes_));
    }
  }
  left_over_ = batch.text().substr(cut_);
  at_ -= cut_;
  batch.size = cut_;
  if (ended_ || batch.fault) *this = Batcher(batch.fault ? inputs_.first(0) : inputs_.subspan(1), record_bytes_);
  return true;
}

void Batcher::fill(Batch& batch, const std::stop_token& stop) {
  const std::size_t room = std::min(batch_bytes, record_bytes_);
  batch.buffer.resize(std::max(batch.buffer.size(), batch.size + room + json_padding));
  auto got = batch.input->read({batch.buffer.data() + batch.size, room}, stop);
  if (!got) batch.fault = got.error().diagnostics.front();
  if (got) batch.size += got.value();
  ended_ = got && got.value() == 0;
}

void Batcher::cut(Batch& batch, std::size_t fresh) {
  const std::string_view text = batch.text();
  if (expect_ == Expect::anything) {
    pass_blank(text);
    if (!ended_ && byte_order_mark.starts_with(text.substr(at_))) return;
    expect_ = text.substr(at_).starts_with('[') ? Expect::another_array : Expect::records;
  }
  const bool in_array = expect_ != Expect::records;
  if (in_array && !batch.elements) batch.elements.emplace();
  if (const std::size_t sure = in_array ? 0 : ended_ ? text.size() : last_sure_boundary(text, fresh); sure > at_) {
    cut_ = at_ = sure;
    scanner_.reset();
  }

  while (!batch.fault) {
    if (!scanner_) {
      pass_blank(text);
      if (at_ == text.size() || (!ended_ && byte_order_mark.starts_with(text.substr(at_)))) break;
      if (in_array && take_punctuation(batch)) continue;
      scanner_ = in_array ? Scanner::element() : Scanner::record(indent_at(text, at_).value_or(0));
    }
    const auto extent = scanner_->scan(text.substr(at_), ended_);
    if (!extent) break;
    scanner_.reset();
    if (in_array) {
      batch.elements->push_back({at_, at_ + extent->end});
      expect_ = Expect::comma;
    }
    cut_ = at_ += extent->next;
    if (in_array && !extent->whole)
      refuse(batch, ended_ ? "the array is cut off" : "the array cannot be read past a broken record");
  }
  if (ended_ && in_array && expect_ != Expect::another_array && !batch.fault) refuse(batch, "the array is cut off");
}

// Blank lines are passed on, but the indent of a record stays with it.
void Batcher::pass_blank(std::string_view text) {
  const std::size_t from = std::exchange(at_, skip_blank(text, at_));
  const std::size_t line = text.substr(from, at_ - from).rfind('\n');
  if (line != std::string_view::npos) cut_ = from + line + 1;
}

// Returns false where an element begins.
bool Batcher::take_punctuation(Batch& batch) {
  const char c = batch.buffer[at_];
  const bool wants_element = expect_ == Expect::first_element || expect_ == Expect::element;
  if (wants_element && c != ',' && c != ']' && c != '}') return false;
  if (c == '[' && expect_ == Expect::another_array) {
    expect_ = Expect::first_element;
  } else if (c == ',' && expect_ == Expect::comma) {
    expect_ = Expect::element;
  } else if (c == ']' && (expect_ == Expect::comma || expect_ == Expect::first_element)) {
    expect_ = Expect::another_array;
  } else {
    const std::string_view wanted = wants_element              ? "a record"
                                    : expect_ == Expect::comma ? "`,` or `]`"
                                                               : "nothing after the array";
    refuse(batch, fmt::format("expected {}, found {}", wanted, ticked({&c, 1})),
           wants_element ? "remove the comma before it" : "");
    return true;
  }
  cut_ = ++at_;
  return true;
}

void Batcher::refuse(Batch& batch, std::string message, std::string help) const {
  const auto line = static_cast<std::size_t>(std::ranges::count(batch.text().substr(0, at_), '\n')) + 1;
  batch.fault = {
      .code = Code::bad_record, .message = std::move(message), .help = std::move(help), .place = {.line = line}};
}

}  // namespace stipule
