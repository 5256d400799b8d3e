#pragma once

#include <functional>
#include <set>
#include <vector>

#include "plan/expression.h"

/// Questions about the shape of a plan.
namespace tenon::plan {

/// The expressions directly inside a step, or inside an expression and its steps.
void for_each_child(Step& step, const std::function<void(Expr&)>& visit);
void for_each_child(Expr& expression, const std::function<void(Expr&)>& visit);
void for_each_child(const Step& step, const std::function<void(const Expr&)>& visit);
void for_each_child(const Expr& expression, const std::function<void(const Expr&)>& visit);

/// "where", "left join" and so on.
std::string_view kind_of(const Step& step);

/// The slots that a step binds.
std::vector<Slot> bound_slots(const Step& step);

/// The slots that an expression reads and does not bind itself.
std::set<Slot> free_slots(const Expr& expression);

void add_globals_read(const Expr& expression, std::set<uint32_t>& globals);

/// Whether it is a list that comes from sources or flows and depends on no row, so that it can arrive block by block.
bool is_streamed(const Expr& expression);

}  // namespace tenon::plan
