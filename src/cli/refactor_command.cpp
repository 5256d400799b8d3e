#include <fmt/format.h>

#include "cli/file_changes.h"
#include "cli/terminal.h"
#include "ide/refactor.h"

namespace tenon::cli {
namespace {

using ide::CallGraph;
using ide::Changes;
using project::Definition;
using Action = Changes (*)(const CallGraph& graph, const Definition& function, const Arguments& arguments);

Command action(std::string name, std::string summary, std::vector<Parameter> parameters, std::string_view example,
               Action work_out) {
  parameters.insert(parameters.begin(),
                    {"NAME", Arity::One, "A function: `tidy` if it is local, `cleanup::tidy` in a library"});
  parameters.push_back(dry_run_parameter());
  const auto run = [work_out](const Arguments& arguments) {
    project::Workspace workspace;
    const CallGraph graph(workspace, ".");
    carry_out(work_out(graph, ide::find_function(graph, arguments.get("NAME")), arguments), arguments);
    return ExitStatus::Done;
  };
  return {name, std::move(summary), std::move(parameters), {fmt::format("tenon refactor {} {}", name, example)}, run};
}

Changes rename(const CallGraph& graph, const Definition& function, const Arguments& arguments) {
  return ide::rename_function(graph, function, arguments.get("NEW"));
}

Changes move(const CallGraph& graph, const Definition& function, const Arguments& arguments) {
  return ide::move_function(graph, function, arguments.get("PREFIX"));
}

Changes regroup(const CallGraph& graph, const Definition& function, const Arguments& arguments) {
  return ide::regroup_function(graph, function, arguments.get("PALETTE"));
}

Changes copy(const CallGraph& graph, const Definition& function, const Arguments& arguments) {
  ide::Copied copied = ide::copy_function(graph, function, arguments.find("PREFIX").value_or(""));
  print_message(fmt::format("The copy is named `{}`.", copied.full_name));
  return std::move(copied.changes);
}

Changes erase(const CallGraph& graph, const Definition& function, const Arguments&) {
  return ide::delete_function(graph, function);
}

Changes add_input(const CallGraph& graph, const Definition& function, const Arguments& arguments) {
  return ide::add_input(graph, function, arguments.get("INPUT"));
}

Changes remove_input(const CallGraph& graph, const Definition& function, const Arguments& arguments) {
  return ide::remove_input(graph, function, arguments.get("INPUT"));
}

Changes rename_input(const CallGraph& graph, const Definition& function, const Arguments& arguments) {
  return ide::rename_input(graph, function, arguments.get("INPUT"), arguments.get("NEW"));
}

}  // namespace

Command refactor_command() {
  const Parameter new_name{"NEW", Arity::One, "The new name"};
  const Parameter input{"INPUT", Arity::One, "One of its inputs"};
  const std::string place = "A library, which is made in libraries/ if it is new, or `local` for the project";
  return {
      .name = "refactor",
      .summary = "Change a function and all its callers below the current folder, or nothing",
      .examples = {"tenon refactor rename cleanup::tidy squeeze --dry-run", "tenon refactor move boxed text"},
      .subcommands =
          {
              action("rename", "Give a function another name", {new_name}, "cleanup::tidy squeeze", rename),
              action("move", "Move a function to a library, or out of one", {{"PREFIX", Arity::One, place}},
                     "boxed text", move),
              action("copy", "Copy a function; a name that is taken gets _1, _2 and so on",
                     {{"PREFIX", Arity::Optional, place}}, "cleanup::tidy local", copy),
              action("regroup", "Set a function's group in the designer's palette",
                     {{"PALETTE", Arity::One, "The group, or \"\" for none"}}, "names::full People/Names", regroup),
              action("delete", "Delete a function that nothing uses", {}, "cleanup::tidy", erase),
              action("add-input", "Add an input; callers pass null, unless it has a default",
                     {{"INPUT", Arity::One, "As it is written: name, \"name: int\" or \"name = 1\""}},
                     "names::full 'width: int = 30'", add_input),
              action("remove-input", "Remove an input that the function does not use", {input}, "names::full width",
                     remove_input),
              action("rename-input", "Give an input another name", {input, new_name}, "names::full last family",
                     rename_input),
          },
  };
}

}  // namespace tenon::cli
