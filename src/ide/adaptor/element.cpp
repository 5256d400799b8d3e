#include "ide/adaptor/element.h"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <optional>

#include "formats/xml/expat_parser.h"
#include "ide/adaptor/codes.h"

namespace tenon::ide::adaptor {
namespace {

using formats::xml::ExpatParser;

/// Deeper than any definition.
constexpr size_t deepest = 32;

std::string_view local_name(std::string_view name) { return name.substr(name.rfind(ExpatParser::separator) + 1); }

class TreeBuilder {
 public:
  explicit TreeBuilder(const SourceFile& file) : file_(file) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(), [](void* self, const char* name, const char** attributes) { of(self).open(name, attributes); },
        [](void* self, const char*) { of(self).open_.pop_back(); });
    XML_SetCharacterDataHandler(
        parser_.get(), [](void* self, const char* text, int size) { of(self).open_.back()->text.append(text, size); });
    XML_SetStartDoctypeDeclHandler(parser_.get(), [](void* self, const char*, const char*, const char*, int) {
      of(self).stop("a definition has no DOCTYPE, and no entity or DTD is read");
    });
  }

  Element build() {
    if (parser_.parse(file_.text(), true)) return std::move(document_.children.front());
    if (mistake_) throw Diagnostic(*mistake_);
    const Location at = here();
    const Failure failure =
        parser_.failure(file_.path(), parser_.line(), std::string_view(file_.text()).substr(at.span.begin));
    throw Diagnostic{codes::invalid_definition, at, failure.message, failure.hint};
  }

 private:
  static TreeBuilder& of(void* self) { return *static_cast<TreeBuilder*>(self); }

  /// The name of the tag that is being read.
  Location here() const {
    const std::string& text = file_.text();
    const size_t begin = std::min(parser_.offset(), text.size());
    const size_t end = std::min(text.find_first_of(" \t\r\n/>", begin + 1), text.size());
    return {&file_, {static_cast<uint32_t>(begin), static_cast<uint32_t>(end)}};
  }

  void open(std::string_view name, const char** attributes) {
    Element& element = open_.back()->children.emplace_back(Element{std::string(local_name(name)), here()});
    for (; *attributes; attributes += 2) {
      if (std::string_view(*attributes).starts_with("http://www.w3.org/2001/XMLSchema-instance")) continue;
      const std::string_view attribute = local_name(*attributes);
      if (!element.attributes.emplace(attribute, attributes[1]).second)
        stop(fmt::format("`{}` is given twice", attribute));
    }
    open_.push_back(&element);
    if (open_.size() > deepest) stop("no definition is nested this deep");
  }

  void stop(std::string message) {
    mistake_ = {codes::invalid_definition, here(), std::move(message)};
    XML_StopParser(parser_.get(), false);
  }

  const SourceFile& file_;
  ExpatParser parser_{ExpatParser::Namespaces::Checked};
  Element document_;
  std::vector<Element*> open_{&document_};
  std::optional<Diagnostic> mistake_;
};

}  // namespace

std::string Element::get(std::string_view attribute, std::string_view fallback) const {
  const auto found = attributes.find(attribute);
  return found == attributes.end() ? std::string(fallback) : found->second;
}

std::vector<const Element*> Element::all(std::string_view path) const {
  const size_t slash = path.find('/');
  std::vector<const Element*> found;
  for (const Element& child : children) {
    if (child.name != path.substr(0, slash)) continue;
    if (slash == std::string_view::npos) {
      found.push_back(&child);
    } else {
      std::ranges::copy(child.all(path.substr(slash + 1)), std::back_inserter(found));
    }
  }
  return found;
}

const Element* Element::find(std::string_view path) const {
  const std::vector<const Element*> found = all(path);
  return found.empty() ? nullptr : found.front();
}

int64_t Element::number(std::string_view attribute, int64_t least, int64_t most, int64_t fallback) const {
  if (!has(attribute)) return fallback;
  const std::string digits = get(attribute);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error == std::errc() && end == digits.data() + digits.size() && value >= least && value <= most) return value;
  refuse(fmt::format("`{}` must be a whole number from {} to {}, not {}", attribute, least, most, quote_value(digits)));
}

void Element::refuse(std::string message, std::string hint) const {
  throw Diagnostic{codes::invalid_definition, at, std::move(message), std::move(hint)};
}

Element parse_elements(const SourceFile& file) { return TreeBuilder(file).build(); }

}  // namespace tenon::ide::adaptor
