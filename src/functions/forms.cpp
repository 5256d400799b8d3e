#include "functions/catalog.h"

namespace tenon::functions {

// These have no kernel: the checker turns each into a plan.
void add_forms(Catalog& catalog) {
  catalog.group("Operators");
  catalog.add("and(a: bool, b: bool) -> bool",
              "False if either is false, else null if either is null. `b` is worked out only if `a` is not false.",
              {"not (null and false)", "(null and true) is null"});
  catalog.add("or(a: bool, b: bool) -> bool",
              "True if either is true, else null if either is null. `b` is worked out only if `a` is not true.",
              {"null or true", "(null or false) is null"});
  catalog.add("?\?(a: T, b: T) -> T", "`a`, or `b` if that is null. `b` is worked out only then.",
              {R"((null ?? "none") == "none")", R"(("" ?? "none") == "")"});
  catalog.add("if(condition: bool, then: T, else: T) -> T",
              "Written `if condition then a else b`. Null counts as false, and only one branch is worked out.",
              {"(if null then 1 else 2) == 2"});
  catalog.group("Choice");
  catalog.add("switch(x: T, ...cases: any) -> any",
              "After `x` come pairs of a value and its result, and then perhaps a default. It gives the result of the "
              "first value that equals `x`; here null equals null. Only that result is worked out.",
              {R"(switch("b", "a", 1, "b", 2, 0) == 2)", R"(switch("c", "a", 1) is null)"});
  catalog.add("try(x: T) -> T", "`x`, or null where working it out would make a bad record.",
              {R"(try(int("12x")) is null)"});
  catalog.group("Records");
  catalog.add("without(r: record, ...names: text) -> record", "The record without the fields named, by constants.",
              {R"(without({ a: 1, b: 2 }, "a") == { b: 2 })"});
  catalog.add("rename(r: record, ...names: text) -> record",
              R"(The record with fields renamed in their places, each written as `new: "old"`.)",
              {R"(rename({ a: 1, b: 2 }, c: "a") == { c: 1, b: 2 })"});
  catalog.add("origin(r: record) -> { file: text, line: int }", "Where a row of a source starts.", {});
  catalog.group("Over the rows so far");
  catalog.add("row_number() -> int",
              "The number of this row, from 1. Like the others here, it sees every row that reaches its step, starts "
              "afresh in each nested query, and may not stand in a function.",
              {"(from x in [7, 8] map row_number()) == [1, 2]"});
  catalog.add("previous(x: T) -> T", "`x` in the row before, or null in the first.",
              {"(from x in [7, 8] map previous(x)) == [null, 7]"});
  catalog.add("last_seen(x: T) -> T", "The latest `x` that was not null, in this row or before it.",
              {"(from x in [7, null, 8] map last_seen(x)) == [7, 7, 8]"});
  catalog.add("running_sum(x: number) -> number", "The total of `x` up to and with this row.",
              {"(from x in [1, 2, 3] map running_sum(x)) == [1, 3, 6]"});
  catalog.group("Lists");
  catalog.add("union(...inputs: [record]) -> [record]",
              "Sources, flows or lists, end to end. Fields match by name, and one that an input lacks is null.",
              {"union([{ a: 1 }], [{ b: 2 }]) == [{ a: 1, b: null }, { a: null, b: 2 }]"});
  catalog.group("In a sync");
  catalog.add("changed(x: any) -> bool",
              "In a rule: whether `x` differs from what it was for this key in the last good run. It is true for a key "
              "that is new.",
              {});
  catalog.add("dn_of(key: text, sync?: text) -> text",
              "The DN that the entry with that key has after this run, or null if there is none. It looks in the sync "
              "that is named, or else in this one and then in those before it that write the same directory.",
              {});
  catalog.add("unique(value: text, attribute: text) -> text",
              "The entry's present value of that attribute, if it has one. Otherwise `value`, with 2, 3 and so on "
              "added until no other entry has it.",
              {});
  catalog.group("Environment");
  catalog.add("env(name: text) -> text", "The value of an environment variable, named by a constant.", {});
}

}  // namespace tenon::functions
