#include "ide/adaptor/import.h"

#include <fmt/format.h>
#include <algorithm>

#include "formats/xml/declaration.h"
#include "ide/adaptor/callbacks.h"
#include "ide/adaptor/streams.h"
#include "io/input_file.h"
#include "io/memory.h"
#include "syntax/formatter.h"
#include "syntax/parser.h"

namespace tenon::ide::adaptor {
namespace {

constexpr size_t largest_definition = size_t{16} << 20;
constexpr std::string_view vendor = "jp.co.Hitachi.soft.sdp.adaptor.callback.";

struct Content {
  std::string_view element;
  std::string_view input_class;
  std::string_view output_class;
  void (*add)(Chain&, const Element&);
};

constexpr Content contents[] = {
    {"FormatDefinition", "formattranslate.InputFormatTranslatorCBImpl", "formattranslate.OutputFormatTranslatorCBImpl",
     nullptr},
    {"MappingDefinition", "mapping.InputMappingCBImpl", "mapping.OutputMappingCBImpl", add_mapping},
    {"FilterDefinition", "filter.FilterCBImpl", "filter.FilterCBImpl", add_filter},
    {"RecordExtractionDefinition", "recordextract.RecordExtractionCBImpl", "", add_extraction}};

const Content& content_of(const Element& callback) {
  if (callback.children.size() != 1)
    callback.refuse("a DataEditCBDefinition holds one format, mapping, filter or extraction");
  return *std::ranges::find(contents, callback.children[0].name, &Content::element);
}

void check_callback(const Element& callback, bool is_input) {
  const std::string name = callback.get("name");
  const auto is_legal = [](unsigned char byte) { return std::isalnum(byte) || byte == '_'; };
  if (name.empty() || name.size() > 100 || !std::isalpha(static_cast<unsigned char>(name[0])) ||
      !std::ranges::all_of(name, is_legal)) {
    callback.refuse(fmt::format("{} cannot name a callback", quote_value(name)),
                    "a name is an ASCII letter, then letters, digits or `_`, 100 at most");
  }
  if (callback.name != "DataEditCBDefinition") {
    if (callback.get("class", vendor).starts_with(vendor)) return;
    callback.refuse(fmt::format("the custom class `{}` cannot be imported", callback.get("class")));
  }
  const Content& content = content_of(callback);
  const std::string_view side = is_input ? "input" : "output";
  const std::string_view wanted = is_input ? content.input_class : content.output_class;
  if (wanted.empty()) callback.refuse(fmt::format("an output adaptor cannot have a {}", content.element));
  if (const std::string whole = fmt::format("{}dataedit.{}", vendor, wanted); callback.get("class") != whole) {
    callback.refuse(fmt::format("a {} in an {} adaptor needs the class {}", content.element, side, whole));
  }
  if (const std::string_view type = is_input ? "INPUT" : "OUTPUT"; callback.children[0].get("ioType", type) != type) {
    callback.children[0].refuse(fmt::format("in an {} adaptor, `ioType` must be {}", side, type));
  }
}

/// The DataEditCBDefinitions, of which the one next to the file, and no other, is a format.
std::vector<const Element*> edits_of(const Element& adaptor, bool is_input) {
  checked_name(adaptor, "name");
  for (const Element& callback : adaptor.children) check_callback(callback, is_input);
  std::vector<const Element*> edits = adaptor.all("DataEditCBDefinition");
  const std::string rule =
      fmt::format("the {} DataEditCBDefinition of `{}`, and no other, must hold a FormatDefinition",
                  is_input ? "first" : "last", adaptor.get("name"));
  if (edits.empty()) adaptor.refuse(rule);
  for (const Element* edit : edits) {
    if ((edit == (is_input ? edits.front() : edits.back())) != !content_of(*edit).add) edit->refuse(rule);
  }
  return edits;
}

void add_edits(Chain& chain, std::span<const Element* const> edits) {
  for (const Element* edit : edits) {
    content_of(*edit).add(chain, *edit);
    chain.pause(*edit);
  }
}

std::vector<const Element*> adaptors_of(const Element& root, std::string_view name) {
  std::vector<const Element*> adaptors;
  for (const Element& group : root.children) std::ranges::copy(group.all(name), std::back_inserter(adaptors));
  return adaptors;
}

Script translate(const Element& root) {
  Script script;
  if (const Element* common = root.find("CommonDefinition"))
    script.note(*common, "tracing is not set in a script: use `tenon run --trace`");
  if (const Element* group = root.find("RMIGroupDefinition"))
    script.note(*group, "the adaptors of an RMI group run in one process with all others");
  const std::vector<const Element*> inputs = adaptors_of(root, "InputAdaptorDefinition");
  const std::vector<const Element*> outputs = adaptors_of(root, "OutputAdaptorDefinition");
  if (inputs.empty() && outputs.empty()) root.refuse("the definition has no adaptor");
  Streams streams(outputs);
  for (const Element* adaptor : inputs) {
    const std::vector<const Element*> edits = edits_of(*adaptor, true);
    Chain chain{&script, adaptor};
    chain.pause(*adaptor);
    read_file(chain, *edits.front());
    chain.pause(*edits.front());
    add_edits(chain, std::span(edits).subspan(1));
    streams.send(chain, *adaptor->find("SendCBDefinition"));
  }
  for (const Element* adaptor : outputs) {
    const std::vector<const Element*> edits = edits_of(*adaptor, false);
    Chain chain{&script, adaptor};
    chain.pause(*adaptor);
    streams.receive(chain, *adaptor->find("ReceiveCBDefinition"));
    add_edits(chain, std::span(edits).first(edits.size() - 1));
    write_file(chain, *edits.back());
  }
  return script;
}

}  // namespace

SourceFile read_definition(const std::string& path) {
  const std::string name = path == "-" ? "standard input" : path;
  return {name, io::read_all(*formats::xml::decode_document({name}, io::open_input(path)), largest_definition, name)};
}

Imported import_definition(const SourceFile& definition) try {
  const Element root = parse_elements(definition);
  if (Diagnostics mistakes = check_structure(root); !mistakes.empty()) return {"", std::move(mistakes)};
  const Script script = translate(root);
  const auto tree = syntax::parse(SourceFile("", script.text(definition)));
  if (tree->root().damaged) {
    const Diagnostic& first = tree->diagnostics().front();
    root.refuse(fmt::format("a script cannot spell `{}`: {}", first.at.text(), first.message),
                "rename it in a copy of the definition");
  }
  return {syntax::format(*tree), script.notes()};
} catch (const Diagnostic& mistake) {
  return {"", {mistake}};
}

}  // namespace tenon::ide::adaptor
