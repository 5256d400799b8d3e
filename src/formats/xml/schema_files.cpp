#include "formats/xml/schema_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/codes.h"
#include "formats/xml/declaration.h"
#include "formats/xml/expat_parser.h"
#include "formats/xml/names.h"
#include "io/input_file.h"
#include "io/memory.h"
#include "values/utf8.h"

namespace tenon::formats::xml {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_file_size = size_t{64} << 20;
constexpr size_t most_schema_depth = 256;

SchemaName split_name(std::string_view name) {
  const size_t separator = name.find(ExpatParser::separator);
  if (separator == std::string_view::npos) return {"", std::string(name)};
  return {std::string(name.substr(0, separator)), std::string(name.substr(separator + 1))};
}

std::string unescape_location(std::string_view location) {
  std::string path;
  for (size_t at = 0; at < location.size(); ++at) {
    const std::string_view digits = location.substr(at + 1, 2);
    uint8_t byte = 0;
    const bool is_escape =
        location[at] == '%' && std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.begin() + 2;
    path += is_escape ? static_cast<char>(byte) : location[at];
    if (is_escape) at += 2;
  }
  return path;
}

class FileParser {
 public:
  /// An included file that has no namespace takes `inherited_namespace`.
  FileParser(SchemaFiles& all, SchemaFile& file, std::string inherited_namespace)
      : all_(all), file_(file), inherited_(std::move(inherited_namespace)) {}

  const SchemaNode& parse() {
    const std::string name = file_.path.string();
    const std::string text = io::read_all(*decode_document({name}, io::open_input(name)), most_file_size, name);
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(), [](void* data, const char* tag, const char** attributes) { self(data).start(tag, attributes); },
        [](void* data, const char*) { self(data).end(); });
    XML_SetNamespaceDeclHandler(
        parser_.get(),
        [](void* data, const char* prefix, const char* uri) {
          self(data).declare(prefix ? prefix : "", uri ? uri : "");
        },
        [](void* data, const char* prefix) { self(data).uris_[prefix ? prefix : ""].pop_back(); });
    XML_SetEntityDeclHandler(parser_.get(), [](void* data, const char* entity, int, const char*, int, const char*,
                                               const char* location, const char*, const char*) {
      if (location) self(data).refuse(fmt::format("the entity `{}` is external, and is never read", entity));
    });
    if (!parser_.parse(text, true) && !failure_)
      throw parser_.failure(name, parser_.line(),
                            std::string_view(text).substr(std::min(parser_.offset(), text.size())));
    if (failure_) throw *failure_;
    return *root_;
  }

 private:
  static FileParser& self(void* data) { return *static_cast<FileParser*>(data); }

  void refuse(std::string message) {
    if (!failure_) failure_.emplace(codes::malformed_file, std::move(message), file_.path.string(), parser_.line());
    XML_StopParser(parser_.get(), false);
  }

  void declare(const std::string& prefix, const std::string& uri) {
    uris_[prefix].push_back(uri);
    if (!prefix.empty()) all_.prefixes.emplace(uri, prefix);
  }

  SchemaName resolve(std::string_view name) {
    const size_t colon = name.find(':');
    const std::string prefix(colon == std::string_view::npos ? "" : name.substr(0, colon));
    const std::vector<std::string>& uris = uris_[prefix];
    if (uris.empty() && !prefix.empty()) refuse(fmt::format("the prefix of `{}` is not declared", name));
    return {uris.empty() || uris.back().empty() ? inherited_ : uris.back(), std::string(name.substr(colon + 1))};
  }

  void start(const char* tag, const char** attributes) {
    SchemaName name = skipped_ ? SchemaName() : split_name(tag);
    if (!root_ && (name.uri != schema_namespace || name.local != "schema"))
      refuse(fmt::format("the file is not an XML schema: its root element is <{}>", name.local));
    if (open_.size() > most_schema_depth)
      refuse(fmt::format("the schema is nested more than {} deep", most_schema_depth));
    if (name.uri != schema_namespace || name.local == "annotation") {
      ++skipped_;
      return;
    }
    SchemaNode& node = all_.nodes.emplace_back(std::move(name.local), &file_, parser_.line(), open_.size() == 1);
    for (; *attributes; attributes += 2) {
      const std::string_view key = attributes[0], value = trim(attributes[1]);
      const bool is_reference = key == "type" || key == "ref" || key == "base" || key == "substitutionGroup";
      node.attributes.emplace_back(key, is_reference ? resolve(value) : SchemaName{"", std::string(value)});
    }
    if (open_.empty()) {
      start_file(node);
    } else {
      open_.back()->children.push_back(&node);
    }
    open_.push_back(&node);
  }

  void start_file(const SchemaNode& root) {
    root_ = &root;
    const std::string_view own = root.text("targetNamespace");
    if (!own.empty()) inherited_.clear();
    file_.target_namespace = own.empty() ? inherited_ : own;
    file_.qualifies_elements = root.text("elementFormDefault") == "qualified";
    file_.qualifies_attributes = root.text("attributeFormDefault") == "qualified";
  }

  void end() {
    if (skipped_) {
      --skipped_;
    } else {
      open_.pop_back();
    }
  }

  SchemaFiles& all_;
  SchemaFile& file_;
  std::string inherited_;
  ExpatParser parser_{ExpatParser::Namespaces::Checked};
  std::map<std::string, std::vector<std::string>> uris_{{"xml", {std::string(xml_namespace)}}};
  std::vector<SchemaNode*> open_;
  const SchemaNode* root_ = nullptr;
  size_t skipped_ = 0;
  std::optional<Failure> failure_;
};

fs::path locate(const SchemaNode& import, SchemaFiles& all) {
  std::string_view location = import.text("schemaLocation");
  if (location.starts_with("file:///")) location.remove_prefix(std::string_view("file://").size());
  const bool is_url = location.contains("://");
  const fs::path named = unescape_location(location);
  const fs::path path = import.file->path.parent_path() / (is_url ? named.filename() : named);
  std::error_code error;
  if (!fs::is_regular_file(path, error) || (is_url && fs::equivalent(path, import.file->path, error))) {
    if (!is_url) import.fail(fmt::format("the schema needs {}, which is not there", quote_value(path.string())));
    import.fail(fmt::format("the schema needs {}, but schemas are read from disk only", location),
                fmt::format("save it as {}", path.string()));
  }
  if (is_url) all.local_copies.emplace(location, path);
  return path.lexically_normal();
}

}  // namespace

const SchemaName* SchemaNode::reference(std::string_view attribute) const {
  const auto found = std::ranges::find_if(attributes, [&](const auto& each) { return each.first == attribute; });
  return found == attributes.end() ? nullptr : &found->second;
}

std::string_view SchemaNode::text(std::string_view attribute) const {
  const SchemaName* value = reference(attribute);
  return value ? std::string_view(value->local) : "";
}

const SchemaNode* SchemaNode::child(std::string_view child_kind) const {
  const auto found = std::ranges::find(children, child_kind, &SchemaNode::kind);
  return found == children.end() ? nullptr : *found;
}

void SchemaNode::fail(std::string message, std::string hint) const {
  Failure failure(codes::malformed_file, std::move(message), file->path.string(), line);
  failure.hint = std::move(hint);
  throw failure;
}

SchemaFiles::SchemaFiles(const fs::path& path) {
  using Wanted = std::pair<fs::path, std::string>;
  std::deque<Wanted> wanted = {{path, ""}};
  std::set<Wanted> seen;
  for (std::error_code error; !wanted.empty(); wanted.pop_front()) {
    const auto& [next, inherited] = wanted.front();
    const fs::path identity = fs::weakly_canonical(next, error);
    if (!seen.emplace(identity, inherited).second) continue;
    SchemaFile& file = files.emplace_back(next, fs::last_write_time(next, error));
    const SchemaNode& root = FileParser(*this, file, inherited).parse();
    seen.emplace(identity, file.target_namespace);
    for (const SchemaNode* node : root.children) {
      if (node->kind == "redefine" || node->kind == "override")
        node->fail(fmt::format("<{}> is not supported", node->kind),
                   "use <include>, with the changes made in the file itself");
      if (!node->text("name").empty()) globals.push_back(node);
      if (node->text("schemaLocation").empty()) continue;
      wanted.emplace_back(locate(*node, *this),
                          node->kind == "include" ? file.target_namespace : node->text("namespace"));
    }
  }
}

bool SchemaFiles::have_changed() const {
  std::error_code error;
  return std::ranges::any_of(
      files, [&](const SchemaFile& file) { return fs::last_write_time(file.path, error) != file.changed; });
}

}  // namespace tenon::formats::xml
