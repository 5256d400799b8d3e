#include "formats/xml/reader.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "formats/xml/expat_parser.h"
#include "io/memory.h"

namespace tenon::formats::xml {
namespace {

/// The rows of `each: "r/e"` with the shape `{ @a: text, #text: text, v: [text] }`, and the line of the first error.
struct Outcome {
  std::vector<std::string> rows;
  std::optional<int64_t> error_line;
};

std::string describe_row(int64_t line, std::string_view attribute, std::string_view text, std::string_view values) {
  return fmt::format("line {} a={} text={} v={}", line, attribute, text, values);
}

Outcome read_with_tenon(const std::string& document, size_t block_size) {
  ReadSpec spec{{"in.xml"}};
  spec.options.set("each", std::string("r/e"));
  spec.options.set("encoding", std::string("UTF-8"));
  spec.row = Type::record({{"@a", Kind::Text}, {"#text", Kind::Text}, {"v", Type::list(Kind::Text)}});
  spec.block_size = block_size;
  Outcome outcome;
  try {
    const auto reader = open_reader(spec, io::open_memory(document));
    const auto blocks = reader->make_block_reader();
    for (Arena arena; blocks->fetch(); arena.reset()) {
      const Decoded decoded = blocks->decode(arena);
      const Column& rows = *decoded.rows;
      const Origins origins = blocks->origins(arena);
      for (uint32_t row = 0; row < rows.size; ++row) {
        std::string values;
        const Range items = rows.field(2).ranges()[row];
        for (uint32_t i = items.begin; i < items.end(); ++i)
          values += fmt::format("[{}]", rows.field(2).items->texts()[i]);
        outcome.rows.push_back(
            describe_row(origins.lines[row], rows.field(0).texts()[row], rows.field(1).texts()[row], values));
      }
      if (decoded.failure) std::rethrow_exception(decoded.failure);
    }
  } catch (const Failure& failure) {
    if (failure.code.name != "not_in_file") outcome.error_line = failure.line;
  }
  return outcome;
}

class ExpatReading {
 public:
  Outcome read(const std::string& document) {
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(
        parser_.get(),
        [](void* data, const char* name, const char** attributes) { self(data).start(name, attributes); },
        [](void* data, const char*) { self(data).end(); });
    XML_SetCharacterDataHandler(parser_.get(), [](void* data, const char* text, int size) {
      if (self(data).path_ == "/r/e/") self(data).text_.append(text, size);
      if (self(data).path_.starts_with("/r/e/v/")) self(data).values_.append(text, size);
    });
    if (!parser_.parse(document, true)) outcome_.error_line = parser_.line();
    return outcome_;
  }

 private:
  static ExpatReading& self(void* data) { return *static_cast<ExpatReading*>(data); }

  void start(std::string_view name, const char** attributes) {
    has_children_ = true;
    path_ += fmt::format("{}/", name.substr(name.find(ExpatParser::separator) + 1));
    if (path_ == "/r/e/v/") values_ += "[";
    if (path_ != "/r/e/") return;
    line_ = parser_.line();
    attribute_ = text_ = values_ = "";
    has_children_ = false;
    for (; *attributes; attributes += 2) {
      if (std::string_view(attributes[0]) == "a") attribute_ = attributes[1];
    }
  }

  void end() {
    if (path_ == "/r/e/v/") values_ += "]";
    if (path_ == "/r/e/") {
      if (has_children_ && text_.find_first_not_of(" \t\r\n") == std::string::npos) text_.clear();
      outcome_.rows.push_back(describe_row(line_, attribute_, text_, values_));
    }
    path_.resize(path_.rfind('/', path_.size() - 2) + 1);
  }

  ExpatParser parser_{ExpatParser::Namespaces::Checked};
  Outcome outcome_;
  std::string path_ = "/", attribute_, text_, values_;
  int64_t line_ = 0;
  bool has_children_ = false;
};

class DocumentMaker {
 public:
  explicit DocumentMaker(unsigned seed) : random_(seed) {}

  std::string document(bool with_entities) {
    with_entities_ = with_entities;
    std::string text = pick({"", "<?xml version='1.0'?>\n", "<?xml version=\"1.0\"?>\r\n<!-- <e> -->\r\n"});
    if (with_entities)
      text += "<!DOCTYPE r [\n<!ENTITY t 'x\ny'>\n<!ENTITY m '<e><v>&t;</v></e>'><!ATTLIST e a CDATA 'd'>]>\n";
    return text + "<r xmlns:p='urn:p'" + pick({"", "\nxmlns=\"urn:d\""}) + ">" + content(0) + "</r>" +
           pick({"", "\n", "\n<!--x--><?p?>\n"});
  }

  std::string damaged(std::string text) {
    const size_t at = random_() % text.size();
    switch (random_() % 4) {
      case 0:
        return text.erase(at, 1 + random_() % 3);
      case 1:
        return text.substr(0, at);
      default:
        return text.insert(at, pick({"<",
                                     ">",
                                     "&",
                                     "\"",
                                     "'",
                                     "/",
                                     ":",
                                     "=",
                                     " ",
                                     "-",
                                     "--",
                                     "?",
                                     "!",
                                     "]]>",
                                     "1",
                                     "\x01",
                                     "\xFF",
                                     "\xEF\xBF\xBE",
                                     "×",
                                     "·",
                                     "😀",
                                     "&#0;",
                                     "&#xD800;",
                                     "&#X41;",
                                     "&#1114112;",
                                     "&#;",
                                     "&no;",
                                     "</e>",
                                     "<e>",
                                     "<q:x/>",
                                     "<?xml ?>",
                                     "<?a:b?>",
                                     "<![CDATA[",
                                     "<!DOCTYPE r>",
                                     " b='1'",
                                     " q:b='1'",
                                     " xmlns:q=''",
                                     " xmlns:xml='u'",
                                     " xmlns:xmlns='u'",
                                     " xmlns:q='urn:p' q:b='2'",
                                     " xmlns='u'"}));
    }
  }

 private:
  std::string pick(std::initializer_list<const char*> choices) { return choices.begin()[random_() % choices.size()]; }

  std::string content(int depth) {
    std::string text;
    for (auto count = random_() % (depth < 3 ? 8 : 2); count > 0; --count) {
      if (depth < 4 && random_() % 2) {
        text += element(depth);
      } else if (with_entities_ && random_() % 3 == 0) {
        text += pick({"&t;", "&m;"});
      } else {
        text += pick({"x", "\n", "\r\n", "\r ", "\t", "&amp;&lt;&gt;&quot;&apos;", "&#10;&#13;&#x1F600;", "/>", "] ]] ",
                      "ｱé", "'\"", "<!-- <e>\n- -->", "<![CDATA[</e>\r\n]]]>", "<?go </r>?>",
                      "text that is longer than a vector of sixty-four bytes, by a little"});
      }
    }
    return text;
  }

  std::string element(int depth) {
    const std::string name = pick({"e", "e", "v", "v", "p:e", "p:v", "other-name.of_20chars", "名前"});
    const std::string start = "<" + name + pick({"", "", " a='1'", " a=\"/>'\"", "\na = 'x\r\n\t&#9;&amp;ｱ'"}) +
                              pick({"", "", " b=''", " p:b='>'", " xmlns=''", " xmlns:p='urn:other' xml:lang='en'"}) +
                              pick({"", " "});
    return random_() % 4 == 0 ? start + "/>" : start + ">" + content(depth + 1) + "</" + name + pick({">", ">", "\n>"});
  }

  std::mt19937 random_;
  bool with_entities_ = false;
};

void expect_as_expat(const std::string& document) {
  const Outcome expected = ExpatReading().read(document);
  for (const size_t block_size : {1, 100, 1 << 16}) {
    const Outcome actual = read_with_tenon(document, block_size);
    ASSERT_EQ(actual.error_line, expected.error_line) << block_size << ": " << document;
    ASSERT_EQ(actual.rows, expected.rows) << block_size << ": " << document;
  }
}

TEST(XmlReader, ReadsWhatExpatReads) {
  for (unsigned seed = 0; seed < 1000 && !HasFailure(); ++seed) {
    const std::string document = DocumentMaker(seed).document(seed % 4 == 0);
    ASSERT_FALSE(ExpatReading().read(document).error_line) << document;
    expect_as_expat(document);
  }
}

TEST(XmlReader, FailsWhereExpatFails) {
  for (unsigned seed = 0; seed < 10000 && !HasFailure(); ++seed) {
    DocumentMaker maker(seed);
    const std::string document = maker.damaged(maker.document(false));
    expect_as_expat(seed % 2 || document.empty() ? document : maker.damaged(document));
  }
}

}  // namespace
}  // namespace tenon::formats::xml
