#include "formats/json/schema/documents.h"

#include <fmt/format.h>

#include <charconv>
#include <filesystem>

#include "base/codes.h"
#include "formats/json/cursor.h"
#include "io/encoding.h"
#include "io/input_file.h"
#include "io/memory.h"
#include "simd/scan.h"

namespace tenon::formats::json {
namespace {

namespace fs = std::filesystem;

constexpr size_t largest_schema = size_t{64} << 20;

bool has_scheme(std::string_view uri) { return uri.find(':') < uri.find('/'); }

std::string join_uri(const std::string& base, const std::string& address) {
  if (has_scheme(address)) return address;
  const size_t host = base.find("://");
  const size_t path = host == std::string::npos ? 0 : std::min(base.find('/', host + 3), base.size());
  const fs::path folder = path == base.size() ? "/" : fs::path(base.substr(path)).parent_path();
  return base.substr(0, path) + (folder / address).lexically_normal().string();
}

std::string decode_percents(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    uint8_t byte = text[at];
    const char* digits = text.data() + at + 1;
    if (byte == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ec == std::errc()) at += 2;
    plain += static_cast<char>(byte);
  }
  return plain;
}

/// RFC 6901.
const Node* follow_pointer(const Node* node, std::string_view pointer) {
  while (node && !pointer.empty()) {
    std::string key(pointer.substr(1, pointer.find('/', 1) - 1));
    pointer.remove_prefix(key.size() + 1);
    for (size_t at = 0; (at = key.find('~', at)) != std::string::npos; ++at) {
      key.replace(at, 2, key[at + 1] == '1' ? "/" : "~");
    }
    size_t index = SIZE_MAX;
    std::from_chars(key.data(), key.data() + key.size(), index);
    node = node->is_array() && index < node->children.size() ? &node->children[index] : node->find(key);
  }
  return node;
}

int64_t line_of(std::string_view text, const char* at) {
  return 1 + static_cast<int64_t>(simd::count_line_ends({text.begin(), at}));
}

}  // namespace

SchemaDocuments::Target SchemaDocuments::open(const std::string& path) {
  const std::string name = fs::absolute(path).lexically_normal();
  if (const auto found = by_name_.find(name); found != by_name_.end()) return {found->second, found->second->root};
  std::string bytes = io::read_all(*io::decode_input(io::open_input(path), "", path), largest_schema, path);
  const std::string_view text = arena_.copy(bytes += '\0').substr(0, bytes.size() - 1);
  if (const size_t valid = simd::valid_utf8_prefix(text); valid < text.size()) {
    throw Failure(codes::wrong_encoding, "the schema is not UTF-8", path, line_of(text, text.begin() + valid));
  }
  contents_ += name + '\0' + bytes;
  JsonScanner scanner;
  const char* end = scanner.skip_value(text.data(), 0);
  if (end && (end = scanner.skip_space(end)) != text.end()) end = scanner.fail(end, "the end of the document");
  if (!end) {
    const Failure failure = syntax_failure(scanner, text.end());
    throw Failure(failure.code, failure.message, path, line_of(text, scanner.problem_at()));
  }
  const Node& root = arena_.make<Node>(parse_tree(text, arena_));
  Resource& resource = resources_[&root] = {path, text, name, &root};
  by_name_[name] = &resource;
  index(root, &resource);
  return {&resource, &root};
}

void SchemaDocuments::index(const Node& node, Resource* resource) {
  const Node* id = node.find("$id");
  if (!id && resource->root == &node) id = node.find("id");
  if (id && id->is_string() && id->text.starts_with('#')) {
    resource->anchors[id->text.substr(1)] = &node;
  } else if (id && id->is_string()) {
    const std::string uri = join_uri(resource->uri, std::string(id->text.substr(0, id->text.find('#'))));
    resource = &(resources_[&node] = {resource->file, resource->file_text, uri, &node});
    by_name_.emplace(uri, resource);
  }
  for (const Node& child : node.children) {
    if ((child.key == "$anchor" || child.key == "$dynamicAnchor") && child.is_string())
      resource->anchors[child.text] = &node;
    index(child, resource);
  }
}

const SchemaDocuments::Resource& SchemaDocuments::resource_at(const Node& node, const Resource& outer) const {
  const auto found = resources_.find(&node);
  return found == resources_.end() ? outer : found->second;
}

const SchemaDocuments::Resource& SchemaDocuments::find_resource(const Resource& from, const Node& reference,
                                                                const std::string& address) {
  if (address.empty()) return from;
  const std::string uri = join_uri(from.uri, address);
  if (const auto found = by_name_.find(uri); found != by_name_.end()) return *found->second;
  // Files that were published together keep their places beside each other on disk.
  const fs::path relative = has_scheme(uri) ? fs::path(uri).lexically_relative(fs::path(from.uri).parent_path()) : "";
  const fs::path file =
      fs::path(from.file).parent_path() / decode_percents(has_scheme(address) ? relative.string() : address);
  if (std::error_code error; fs::is_regular_file(file, error)) return *open(file.lexically_normal()).resource;
  Failure failure =
      mistake(from, reference, fmt::format("`$ref` names {}, which is not on disk", quote_value(address)));
  if (has_scheme(uri)) failure.hint = "schemas are never fetched: save it beside this one, and refer to it by its path";
  throw failure;
}

SchemaDocuments::Target SchemaDocuments::resolve(const Resource& from, const Node& reference) {
  const std::string_view address = reference.text.substr(0, reference.text.find('#'));
  const std::string fragment =
      decode_percents(reference.text.substr(std::min(address.size() + 1, reference.text.size())));
  const Resource& resource = find_resource(from, reference, std::string(address));
  if (const auto anchor = resource.anchors.find(fragment); anchor != resource.anchors.end())
    return {&resource, anchor->second};
  const Node* node = fragment.empty() || fragment[0] == '/' ? follow_pointer(resource.root, fragment) : nullptr;
  if (!node) throw mistake(from, reference, fmt::format("`$ref` names {}, which does not exist", reference.json));
  return {&resource, node};
}

Failure SchemaDocuments::mistake(const Resource& resource, const Node& node, std::string message) {
  return {codes::malformed_file, std::move(message), resource.file, line_of(resource.file_text, node.json.begin())};
}

}  // namespace tenon::formats::json
