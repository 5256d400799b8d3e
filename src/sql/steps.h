#pragma once

#include "sql/composer.h"

namespace tenon::sql {

/// Takes the composer's rows and slots through one step.
void translate_step(Composer& composer, const plan::Step& step, bool is_first);

void translate_join(Composer& composer, const plan::Join& join);
void translate_group(Composer& composer, const plan::Group& group);

/// A column by which rows sort and group as they do in Tenon.
Term key_column(Composer& composer, Term value, std::string_view name);
/// The inside of an OVER clause, with the rows in their order.
std::string window_over(Composer& composer, const std::vector<std::string>& keys);
/// Before a step that reads all rows: a later `limit` must not cut a bad one off.
void put_faults_first(Composer& composer);

}  // namespace tenon::sql
