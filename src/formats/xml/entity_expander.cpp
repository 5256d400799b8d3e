#include "formats/xml/entity_expander.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "formats/block_cutter.h"
#include "formats/xml/escapes.h"
#include "formats/xml/expat_parser.h"

namespace tenon::formats::xml {
namespace {

constexpr size_t piece_size = size_t{64} << 10;
/// For one piece. expat limits only the whole document, and does not count default attributes.
constexpr size_t most_growth = 100;

class EntityExpander final : public io::Input {
 public:
  EntityExpander(const Spec& spec, std::unique_ptr<io::Input> input)
      : input_(std::move(input)), file_(spec.file), max_record_(max_record_size(spec)) {
    XML_Parser parser = parser_.get();
    XML_SetUserData(parser, this);
    XML_SetParamEntityParsing(parser, XML_PARAM_ENTITY_PARSING_ALWAYS);
    XML_SetElementHandler(
        parser, [](void* data, const char* name, const char** attributes) { self(data).start(name, attributes); },
        [](void* data, const char* name) { self(data).end(name); });
    XML_SetCharacterDataHandler(parser, [](void* data, const char* text, int size) {
      self(data).text({text, static_cast<size_t>(size)});
    });
    XML_SetEntityDeclHandler(parser, [](void* data, const char* name, int, const char*, int, const char*,
                                        const char* location, const char*, const char* notation) {
      if (location && !notation)
        self(data).refuse(fmt::format("the entity `{}` is external, and no other file is ever read", name));
    });
    // Otherwise expat drops the entities that an unread DTD file might declare.
    parser_.parse(R"(<?xml version="1.0" standalone="yes"?>)", false);
  }

  size_t read(char* into, size_t capacity) override {
    while (given_ == out_.size()) {
      if (failure_) throw *failure_;
      if (at_end_) return 0;
      expand_piece();
    }
    const size_t count = out_.view().copy(into, capacity, given_);
    given_ += count;
    return count;
  }

  bool ready(int milliseconds) override {
    return given_ < out_.size() || failure_ || at_end_ || input_->ready(milliseconds);
  }

 private:
  static EntityExpander& self(void* data) { return *static_cast<EntityExpander*>(data); }

  void expand_piece() {
    out_.clear();
    given_ = 0;
    const size_t size = input_->read(piece_.data(), piece_.size());
    at_end_ = size == 0;
    unanswered_ += size;
    if (!parser_.parse({piece_.data(), size}, at_end_) && !failure_) {
      int offset = 0, held = 0;
      const char* context = XML_GetInputContext(parser_.get(), &offset, &held);
      failure_ =
          parser_.failure(file_, parser_.line(), context ? std::string_view(context + offset, context + held) : "");
    }
    if (!out_.empty()) unanswered_ = 0;
    if (unanswered_ > max_record_ + piece_size) refuse("a tag, comment or DTD is longer than `max_record:`");
  }

  void refuse(std::string message) {
    if (!failure_) failure_.emplace(codes::limit_exceeded, std::move(message), file_, parser_.line());
    XML_StopParser(parser_.get(), false);
  }

  void start(std::string_view name, const char** attributes) {
    if (line_ < parser_.line()) {
      out_.append("<!--" + std::string(parser_.line() - line_, '\n') + "-->");
      line_ = parser_.line();
    }
    out_.append("<");
    out_.append(name);
    for (; *attributes; attributes += 2) {
      out_.append(fmt::format(" {}=\"", attributes[0]));
      append_escaped(out_, attributes[1], Within::Attribute);
      out_.append("\"");
    }
    out_.append(">");
    check_growth();
  }

  void check_growth() {
    if (out_.size() > most_growth * (unanswered_ + 2 * piece_size))
      refuse(fmt::format("entities and default attributes make the file over {} times as long", most_growth));
  }

  void end(std::string_view name) {
    out_.append("</");
    out_.append(name);
    out_.append(">");
  }

  /// expat gives each line end by itself, and one from an entity or a reference does not move its line.
  void text(std::string_view piece) {
    if (piece != "\n") {
      append_escaped(out_, piece, Within::Text);
    } else if (XML_GetCurrentByteCount(parser_.get()) > 2) {
      out_.append("&#10;");
    } else {
      out_.append("\n");
      ++line_;
    }
    check_growth();
  }

  std::unique_ptr<io::Input> input_;
  std::string file_;
  size_t max_record_;
  ExpatParser parser_{ExpatParser::Namespaces::Ignored};
  std::string piece_ = std::string(piece_size, '\0');
  Buffer out_;
  size_t given_ = 0;
  size_t unanswered_ = 0;  ///< The bytes read since expat last reported anything.
  int64_t line_ = 1;
  bool at_end_ = false;
  std::optional<Failure> failure_;
};

}  // namespace

std::unique_ptr<io::Input> expand_entities(const Spec& spec, std::unique_ptr<io::Input> input) {
  return std::make_unique<EntityExpander>(spec, std::move(input));
}

}  // namespace tenon::formats::xml
