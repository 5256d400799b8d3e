#include <algorithm>

#include "syntax/codes.h"
#include "syntax/grammar.h"

namespace tenon::syntax {
namespace {

bool is_label(std::string_view word) {
  constexpr size_t longest = 100;
  return word.size() <= longest && word[0] != '_' && std::ranges::none_of(word, [](char byte) { return byte & 0x80; });
}

}  // namespace

Node* Grammar::flow(Mark start) {
  const Name declared = name("the flow's name");
  enum Stage : uint8_t { Empty, Steps, Mapped, Written, Done } stage = Empty;
  block([&] {
    if (stage == Empty) {
      stage = Steps;
      add(first_step());
      return;
    }
    if (at_keyword("into") && stage < Written) {
      stage = Written;
      return add(destination(Kind::Into));
    }
    if (at_keyword("rejects") && stage < Done) {
      stage = Done;
      return add(destination(Kind::Rejects));
    }
    if (stage > Steps) {
      return expected(stage == Mapped ? "`into` or `}`" : "`}`",
                      "a flow ends with `map`, `into` and `rejects into`, in that order");
    }
    const Mark next = mark();
    label();
    if (at("map")) {
      stage = Mapped;
      return add(clause(next, Kind::Map));
    }
    if (Node* node = step(next)) return add(node);
    expected_one_of("a step", {"from", "where", "let", "map", "into", "join", "lookup", "nest", "require", "group",
                               "order", "distinct", "limit", "extract", "pause", "rejects"});
    finish(next, Kind::Error);
  });
  if (stage == Empty) {
    report(codes::unexpected_token, declared.span, "this flow has no steps", "begin it with `from row in SOURCE`");
    const Mark from = mark();
    add(finish(from, Kind::Error), Role::Value);
    add(finish(from, Kind::From));
  }
  return finish(start, Kind::Flow, declared);
}

void Grammar::label() {
  if (!at_name() || !at(":", 1)) return;
  const Mark start = mark();
  const Name word = take();
  take();
  if (!is_label(word.text)) {
    report(codes::malformed_label, word.span, "this cannot name a step",
           "a step's name is an ASCII letter, then letters, digits or `_`, 100 at most");
  }
  add(finish(start, Kind::Label, word));
}

Node* Grammar::first_step() {
  const Mark start = mark();
  label();
  if (at_keyword("from")) return step(start);
  add(missing("`from`", "a flow begins with `from row in SOURCE`"), Role::Value);
  return finish(start, Kind::From);
}

Node* Grammar::step(Mark start) {
  if (!at(TokenKind::Word) || at(":", 1)) return nullptr;
  if (accept("from")) {
    const Name row = name("a name for the row");
    if (!accept("in")) expected("`in`", "write `from row in SOURCE`");
    add(expression(), Role::Value);
    return finish(start, Kind::From, row);
  }
  if (at("let")) return let(start);
  if (at("where")) return clause(start, Kind::Where, Role::Condition);
  if (at("limit")) return clause(start, Kind::Limit);
  if (at_any({"join", "left", "right", "full", "semi", "anti", "lookup", "nest"})) return join(start);
  if (accept("group")) return group(start);
  if (accept("order")) return order(start);
  if (accept("extract")) return extract(start);
  if (accept("require")) {
    add(expression(), Role::Condition);
    add(accept("else") ? expression() : missing("`else` and a message"), Role::Else);
    return finish(start, Kind::Require);
  }
  if (accept("distinct")) {
    expect("by");
    do add(expression(), Role::Value);
    while (accept(","));
    return finish(start, Kind::Distinct);
  }
  if (accept("pause")) {
    add(at(TokenKind::Duration) ? atom() : missing("a duration, such as `100ms`"), Role::Value);
    return finish(start, Kind::Pause);
  }
  return nullptr;
}

Node* Grammar::join(Mark start) {
  static constexpr std::string_view words[] = {"join", "left", "right", "full", "semi", "anti", "lookup", "nest"};
  const auto variant = static_cast<Variant>(static_cast<int>(Variant::Inner) +
                                            (std::ranges::find(words, take().text) - std::begin(words)));
  if (variant >= Variant::Left && variant <= Variant::Anti) expect("join");
  const Name row = name("a name for the row");
  expect("in");
  add(expression(), Role::Value);
  add(accept("on") ? expression() : missing("`on` and a condition"), Role::Condition);
  return finish(start, Kind::Join, row, variant);
}

Node* Grammar::group(Mark start) {
  if (accept("all")) return finish(start, Kind::Group);
  if (!accept("by")) expected("`by` or `all`");
  do {
    const Mark binding = mark();
    Name key{{}, gap()};
    if (at("=", 1)) {
      key = name("a name for the key");
      accept("=");
    } else {
      expected("a name and `=`", "each key has a name: `group by city = p.city`");
    }
    add(expression(), Role::Value);
    add(finish(binding, Kind::Binding, key));
  } while (accept(","));
  return finish(start, Kind::Group);
}

Node* Grammar::order(Mark start) {
  expect("by");
  do {
    const Mark sort_key = mark();
    add(expression(), Role::Value);
    const bool descending = !accept_keyword("asc") && accept_keyword("desc");
    add(finish(sort_key, Kind::SortKey, {}, descending ? Variant::Descending : Variant::None));
  } while (accept(","));
  return finish(start, Kind::Order);
}

Node* Grammar::extract(Mark start) {
  arguments();
  if (at("{") && at("}", 1)) report(codes::unexpected_token, peek(1).span, "`extract` needs its parts");
  block([&] {
    if (!at_name() || !at("=", 1)) return expected("a part", "write `name = value at time`");
    const Mark part = mark();
    const Name named = take();
    assignment();
    if (accept("where")) add(expression(), Role::Condition);
    add(accept("at") ? expression() : missing("`at` and the part's time"), Role::Time);
    if (!at("=", 1) && accept("on")) add(expression(), Role::Match);
    add(finish(part, Kind::Part, named));
  });
  return finish(start, Kind::Extract);
}

Node* Grammar::destination(Kind kind) {
  const Mark start = mark();
  if (kind == Kind::Rejects) take();
  if (!expect("into") && kind == Kind::Into) {
    add(missing("`into`"), Role::Value);
  } else if (at_name() && !at("(", 1) && !at_declaration()) {
    const Mark target = mark();
    add(finish(target, Kind::Name, take()), Role::Value);
  } else {
    add(endpoint(), Role::Value);
  }
  return finish(start, kind);
}

Node* Grammar::clause(Mark start, Kind kind, Role role) {
  take();
  add(expression(), role);
  return finish(start, kind);
}

void Grammar::assignment() {
  if (!expect("=") && at_any({":", "=="})) skip_group([] { return true; });
  add(expression(), Role::Value);
}

}  // namespace tenon::syntax
