#pragma once

#include <map>
#include <string>

#include "base/fault.h"
#include "formats/json/schema/tree.h"

namespace tenon::formats::json {

/// Reads schema files from disk, and finds what a `$ref` names.
class SchemaDocuments {
 public:
  /// A file, or a part of one that has an `$id` of its own.
  struct Resource {
    std::string file;
    std::string_view file_text;
    std::string uri;  ///< Its `$id`, or its file.
    const Node* root = nullptr;
    std::map<std::string_view, const Node*> anchors;
  };
  struct Target {
    const Resource* resource = nullptr;
    const Node* node = nullptr;
  };

  explicit SchemaDocuments(Arena& arena) : arena_(arena) {}

  Target open(const std::string& path);
  /// Throws if the string `reference` leads nowhere.
  Target resolve(const Resource& from, const Node& reference);
  /// The resource that starts at this node, or else `outer`.
  const Resource& resource_at(const Node& node, const Resource& outer) const;
  static Failure mistake(const Resource& resource, const Node& node, std::string message);
  /// The name and text of each file that was opened.
  const std::string& contents() const { return contents_; }

 private:
  void index(const Node& node, Resource* resource);
  const Resource& find_resource(const Resource& from, const Node& reference, const std::string& address);

  Arena& arena_;
  std::string contents_;
  std::map<const Node*, Resource> resources_;
  std::map<std::string, const Resource*> by_name_;
};

}  // namespace tenon::formats::json
