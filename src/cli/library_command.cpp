#include <fmt/format.h>

#include "base/usage_error.h"
#include "cli/file_changes.h"
#include "cli/terminal.h"
#include "ide/bundle.h"
#include "io/output_file.h"
#include "project/script_files.h"

namespace tenon::cli {
namespace {

ExitStatus export_bundle(const Arguments& arguments) {
  const std::string path = arguments.get("--output");
  if (path.ends_with(".tenon") || path.ends_with(".gz") || path.ends_with(".zst")) {
    throw usage_error(fmt::format("{} is no name for a bundle, which is plain JSON", path), "end it with .bundle");
  }
  project::Workspace workspace;
  const ide::Exported exported = ide::export_libraries(workspace, ".", arguments.all("PREFIX"));
  const std::unique_ptr<io::OutputFile> file = io::create_output(path);
  file->write(exported.bundle);
  file->finish();
  file->commit();
  print_message(fmt::format("exported {}", fmt::join(exported.prefixes, ", ")));
  return ExitStatus::Done;
}

ExitStatus import_bundle(const Arguments& arguments) {
  const std::string path = arguments.get("FILE");
  const std::string bundle = project::read_script(path == "-" ? "/dev/stdin" : path, path);
  project::Workspace workspace;
  const ide::Imported imported = ide::import_libraries(workspace, ".", bundle, path, arguments.has("--force"));
  for (const std::string& file : imported.unchanged) print_message(fmt::format("unchanged {}", file));
  carry_out(imported.changes, arguments);
  return ExitStatus::Done;
}

}  // namespace

Command library_command() {
  return {
      .name = "library",
      .summary = "Take libraries to another machine",
      .examples = {"tenon library export names -o names.bundle", "tenon library import names.bundle"},
      .subcommands =
          {
              {.name = "export",
               .summary = "Write libraries, with those that they require, to one file",
               .parameters = {{"PREFIX", Arity::OneOrMore, "The libraries"},
                              {"-o,--output", Arity::One, "The bundle to write, or - for standard output", "FILE"}},
               .examples = {"tenon library export names dates -o shared.bundle"},
               .run = export_bundle},
              {.name = "import",
               .summary = "Put a bundle's libraries into libraries/ in the current folder",
               .parameters = {{"FILE", Arity::One, "The bundle, or - for standard input"},
                              {"--force", Arity::Flag, "Overwrite libraries that differ"},
                              dry_run_parameter()},
               .examples = {"tenon library import shared.bundle"},
               .run = import_bundle},
          },
  };
}

}  // namespace tenon::cli
