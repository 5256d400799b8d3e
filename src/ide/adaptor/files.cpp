#include <fmt/ranges.h>
#include <algorithm>
#include <filesystem>

#include "base/fault.h"
#include "ide/adaptor/callbacks.h"
#include "ide/adaptor/line_layout.h"
#include "io/encoding.h"
#include "syntax/token.h"
#include "values/utf8.h"

namespace tenon::ide::adaptor {
namespace {

using syntax::spell_string;

std::string path_of(Script& script, const Element& file, const std::string& name) {
  if (name.empty() || name == "-") file.refuse(fmt::format("{} cannot be the file's name", quote_value(name)));
  std::string folder = file.get("path");
  std::ranges::replace(folder, '\\', '/');
  if (folder.size() > 1 && folder[1] == ':') script.note(file, fmt::format("{} is on a Windows drive", folder));
  return (std::filesystem::path(folder) / name).lexically_normal();
}

std::string encoding_option(const Element& adaptor) {
  static const std::map<std::string, std::string> renamed = {{"MS932", "CP932"}, {"SJIS", "SHIFT_JIS"}};
  std::string name = adaptor.get("charCode", "MS932");
  if (renamed.contains(name)) name = renamed.at(name);
  if (io::is_utf8(name)) return "";
  if (!io::is_known_encoding(name)) adaptor.refuse(fmt::format("{} is not a known encoding", quote_value(name)));
  return ", encoding: " + spell_string(name);
}

std::string unmatched_rule(const Element& format) {
  const Element* rule = format.find("common/unmatchedFormat");
  return rule ? std::string(trim(rule->text)) : "ERROR";
}

/// The end of a `lines(…` declaration: the options, the bracket and the shape.
std::string layout_of(const std::vector<Record>& records, const std::vector<std::string>& patterns,
                      const std::string& options) {
  if (records.size() == 1) return fmt::format(", {}{}) {}", patterns[0], options, records[0].shape());
  std::string text = options + ") {\n";
  for (size_t index = 0; index < records.size(); ++index) {
    text += fmt::format("{}: record({}) {}\n", syntax::spell_key(records[index].name), patterns[index],
                        records[index].shape());
  }
  return text + "}";
}

void note_readings(Script& script, const Element& record, bool writes) {
  script.note(record,
              "`exp` is taken to mark a field as `($_name)`, with all else as plain text; the vendor's manual does not "
              "confirm this");
  for (const Element& field : record.children) {
    const std::string type = field.get("type");
    if (type == "BIG_DECIMAL")
      script.note(field, "BIG_DECIMAL has 10 places here; give each decimal those that its data has");
    if (!writes && (type == "BYTE" || type == "SHORT" || type == "INT"))
      script.note(field, "every int has 64 bits here, so a larger value is not refused");
    if (writes && type == "TIMESTAMP")
      script.note(field, "a TIMESTAMP is written in ISO 8601; `format:` on its type changes that");
    if (writes && field.has("pattern"))
      script.note(field, fmt::format("the `pattern` of `{}` is not applied to what is written", field.get("name")));
  }
}

std::string rotation_options(Chain& chain, const Element* output) {
  if (!output || (!output->has("maxSize") && !output->has("maxNumber"))) return "";
  const int64_t megabytes = output->number("maxSize", 1, INT32_MAX, 0);
  const int64_t files = output->number("maxNumber", 1, INT32_MAX, 0);
  if (!chain.follows || megabytes == 0) {
    chain.script->note(
        *output,
        fmt::format("`{}` writes one file, since only a flow that follows its input and has a `maxSize` rotates",
                    chain.adaptor->get("name")));
    return "";
  }
  chain.script->note(*output,
                     "`maxSize` is taken to be in megabytes, and a full file is renamed to NAME.1, NAME.2 and so on");
  return fmt::format(R"(, rotate: "{}MB"{})", megabytes, files ? fmt::format(", keep: {}", files - 1) : "");
}

/// The path as an expression.
std::string output_path(Script& script, const Element& file) {
  std::string extension = file.get("extension");
  if (!extension.empty() && !extension.starts_with('.')) extension.insert(0, ".");
  const std::string stem = path_of(script, file, file.get("prefix", "output"));
  script.claim(stem + extension, file);
  if (file.get("addDate") != "ON") return spell_string(stem + extension);
  script.note(file, "`addDate` puts the day on which the run starts, in UTC, into the file's name");
  return fmt::format(R"({} || format_time(today("UTC"), "%Y%m%d"){})", spell_string(stem + "_"),
                     extension.empty() ? "" : " || " + spell_string(extension));
}

/// Leaves out the fields that no line holds, and gives the option that writes each record.
std::vector<std::string> lay_out(Script& script, const Element& format, std::vector<Record>& records) {
  std::vector<std::string> patterns;
  for (const Element* record : format.all("records/record")) {
    note_readings(script, *record, true);
    const LineLayout layout(*record);
    std::vector<Field>& fields = records[patterns.size()].fields;
    std::erase_if(fields, [&](const Field& field) { return !layout.holds(field.name); });
    if (fields.empty()) record->refuse("`exp` holds no field");
    patterns.push_back(layout.for_writing());
  }
  return patterns;
}

/// Makes the rows just those that the format writes.
void fit_rows(Chain& chain, const Element& callback, const std::vector<Record>& written) {
  const auto is_alike = [](const Record& a, const Record& b) {
    return a.name == b.name && std::ranges::equal(a.fields, b.fields, [](const Field& x, const Field& y) {
             return x.name == y.name && x.type == y.type;
           });
  };
  if (std::ranges::equal(chain.records, written, is_alike)) return;
  chain.make_room();
  const Element& format = callback.children[0];
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const Element* element : format.all("records/record")) {
    const Record& record = written[names.size()];
    const Record& given = chain.find(*element, "name");
    const std::string value = chain.value_of(given);
    std::vector<std::string> members;
    for (const Element& field : element->children) {
      const auto wanted = std::ranges::find(record.fields, field.get("name"), &Field::name);
      if (wanted == record.fields.end()) continue;
      members.push_back(record_member(
          wanted->name, converted(member(value, wanted->name), given.field(field, "name").type, wanted->type, field)));
    }
    const std::string guard = written.size() > 1 ? fmt::format("if {} is null then null else ", value) : "";
    names.push_back(record.name);
    values.push_back(fmt::format("{}{{ {} }}", guard, fmt::join(members, ", ")));
  }
  for (const Record& record : chain.records) {
    if (std::ranges::count(names, record.name) > 0) continue;
    if (unmatched_rule(format) == "ERROR")
      format.refuse(fmt::format("`{}` reaches this format, which has no such record", record.name));
    chain.script->note(format,
                       fmt::format("`{}` has no format, so it is left out, with no warning in a run", record.name));
  }
  chain.keep_only(names);
  chain.map_to(callback, row_of(written, values), written);
}

}  // namespace

void read_file(Chain& chain, const Element& callback) {
  Script& script = *chain.script;
  const Element& reader = *chain.adaptor->find("InputCBDefinition");
  const Element& file = *reader.find("FileInputConnectorDefinition/file");
  const Element* input = reader.find("FileInputConnectorDefinition/input");
  const Element& format = callback.children[0];
  chain.follows = !input || input->get("readType") != "BATCH";
  chain.records = records_of(format.all("records/record"));
  std::vector<std::string> patterns;
  for (const Element* record : format.all("records/record")) {
    note_readings(script, *record, false);
    patterns.push_back(LineLayout(*record).for_reading(chain.records.size() > 1));
  }
  if (file.get("name").find_first_of(",[") != std::string::npos) {
    script.note(file, fmt::format("{} is taken as the name of one file; `*` matches several", file.get("name")));
  }
  std::string options = encoding_option(*chain.adaptor) + (chain.follows ? ", follow: true" : "");
  chain.input = script.new_name(callback.get("name"));
  if (const std::string rule = unmatched_rule(format); rule != "ERROR") {
    options += rule == "IGNORE" ? R"(, unmatched: "ignore")" : R"(, unmatched: "warn")";
    const std::string rejects = fmt::format("rejects/{}.jsonl", chain.input);
    chain.rejects = fmt::format("rejects into jsonl({})", spell_string(rejects));
    script.note(format, fmt::format("a line that matches, but has a value of the wrong type, goes to {}", rejects));
  }
  script.declare(fmt::format("/// The file that `{}` reads in the adaptor `{}`.\nsource {} = lines({}{}",
                             reader.get("name"), chain.adaptor->get("name"), chain.input,
                             spell_string(path_of(script, file, file.get("name"))),
                             layout_of(chain.records, patterns, options)));
  chain.pause(reader);
}

void write_file(Chain& chain, const Element& callback) {
  Script& script = *chain.script;
  const Element& writer = *chain.adaptor->find("OutputCBDefinition");
  const Element& connector = writer.children[0];
  std::vector<Record> records = records_of(callback.children[0].all("records/record"));
  const std::vector<std::string> patterns = lay_out(script, callback.children[0], records);
  fit_rows(chain, callback, records);
  chain.pause(callback);
  chain.pause(writer);
  const std::string options = encoding_option(*chain.adaptor) +
                              (chain.adaptor->get("lineFeed") == "LF" ? "" : R"(, newline: "\r\n")") +
                              rotation_options(chain, connector.find("output"));
  const std::string name = script.new_name(callback.get("name"));
  script.declare(fmt::format("/// The file that `{}` writes in the adaptor `{}`.\ntarget {} = lines({}{}",
                             writer.get("name"), chain.adaptor->get("name"), name,
                             output_path(script, *connector.find("file")), layout_of(records, patterns, options)));
  chain.end_flow(chain.adaptor->get("name"), "into " + name);
}

}  // namespace tenon::ide::adaptor
