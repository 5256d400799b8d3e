#include "syntax/codes.h"
#include "syntax/grammar.h"

namespace tenon::syntax {

Node* Grammar::sync(Mark start) {
  const Name declared = name("the sync's name");
  if (at("(")) arguments();
  enum Stage : uint8_t { Empty, Steps, Written, Rejecting, Keyed, Named, Fed, Ruled } stage = Empty;
  const auto enters = [&](std::string_view keyword, Stage earliest, Stage latest, Stage next) {
    if (!at_keyword(keyword) || stage > latest) return false;
    if (stage < earliest) expected(stage < Written ? "`into`" : "`key`");
    if (stage < Written && next > Written) add(destination(Kind::Into));
    stage = next;
    return true;
  };
  block([&] {
    const Mark next = mark();
    if (stage == Empty) {
      stage = Steps;
      return add(first_step());
    }
    if (enters("into", Steps, Steps, Written)) return add(destination(Kind::Into));
    if (enters("rejects", Written, Written, Rejecting)) return add(destination(Kind::Rejects));
    if (enters("key", Written, Keyed, Keyed)) {
      take();
      const Name attribute = key();
      assignment();
      return add(finish(next, Kind::SyncKey, attribute));
    }
    if (enters("dn", Keyed, Keyed, Named)) return add(clause(mark(), Kind::EntryName));
    if (enters("event", Keyed, Named, Fed)) return add(clause(mark(), Kind::Event));
    if (enters("rule", Keyed, Ruled, Ruled)) return add(rule());
    if (stage == Steps) {
      label();
      if (Node* node = step(next)) return add(node);
    }
    expected(stage == Steps  ? "a step or `into`"
             : stage < Keyed ? "`key`"
                             : "a rule",
             "a sync has steps, `into`, `rejects into`, `key`, `dn`, `event` and rules, in that order");
    finish(next, Kind::Error);
  });
  if (stage < Ruled && mark().mistakes == start.mistakes) {
    report(codes::unexpected_token, declared.span, "this sync is not complete",
           "a sync needs `from`, `into`, `key` and at least one `rule`");
  }
  for (const Kind kind : {Kind::From, Kind::Into}) {
    if (stage >= (kind == Kind::From ? Steps : Written)) continue;
    const Mark absent = mark();
    add(finish(absent, Kind::Error), Role::Value);
    add(finish(absent, kind));
  }
  return finish(start, Kind::Sync, declared);
}

Node* Grammar::rule() {
  const Mark start = mark();
  take();
  const Name named = title();
  if (accept("on")) {
    do add(word("`insert`, `update`, `move` or `delete`"));
    while (accept(","));
  }
  if (accept("when")) add(expression(), Role::Condition);
  block([&] { action(); });
  return finish(start, Kind::Rule, named);
}

void Grammar::action() {
  const Mark start = mark();
  if (at("let")) return add(let(start));
  if (at("call")) return add(clause(start, Kind::CallAction));
  if (accept("clear")) return add(finish(start, Kind::Clear, key()));
  if (accept("abort")) return add(finish(start, Kind::Verdict, {}, Variant::Abort));
  if (accept("delete")) return add(finish(start, Kind::Verdict, {}, Variant::Delete));
  if (accept("stop")) return add(finish(start, Kind::Verdict, {}, Variant::Stop));
  if (!at_any({"set", "add", "remove"})) {
    return expected_one_of("an action", {"set", "add", "remove", "clear", "let", "call", "abort", "delete", "stop"});
  }
  const Variant variant = at("set") ? Variant::Set : at("add") ? Variant::Add : Variant::Remove;
  take();
  const Name attribute = key();
  assignment();
  if (at_any({"unless", "when"})) add(guard());
  add(finish(start, Kind::Assign, attribute, variant));
}

Node* Grammar::guard() {
  const Mark start = mark();
  Variant variant = Variant::When;
  if (take().text == "when") {
    add(expression(), Role::Condition);
  } else {
    variant = at("empty") ? Variant::UnlessEmpty : at("blank") ? Variant::UnlessBlank : Variant::UnlessNull;
    if (at_any({"null", "empty", "blank"})) {
      take();
    } else {
      expected("`null`, `empty` or `blank`");
    }
  }
  if (accept("else")) {
    const Mark otherwise = mark();
    add(accept("clear") ? finish(otherwise, Kind::Clear) : expression(), Role::Else);
  }
  return finish(start, Kind::Guard, {}, variant);
}

}  // namespace tenon::syntax
