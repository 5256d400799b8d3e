#include "formats/xml/survey.h"

#include <fmt/format.h>

#include "base/codes.h"
#include "formats/xml/block_scanner.h"

namespace tenon::formats::xml {
namespace {

constexpr size_t most_sightings = 100'000;

/// Sees the blocks in order, and so needs none of their contexts.
class Surveyor {
 public:
  Surveyor(const Spec& spec, Sighting& document)
      : file_(spec.file), max_record_(max_record_size(spec)), frames_(most_depth + 1) {
    frames_[0].sighting = &document;
  }

  void read(DocumentCutter& cutter) {
    BlockScanner scanner(file_);
    for (Arena arena; cutter.fetch(block_); arena.reset()) {
      in_context_ = true;
      scanner.scan(block_, arena, *this);
      block_offset_ += block_.text().size();
    }
  }

  void start_block() { in_context_ = false; }

  void start(const Tag& tag) {
    if (in_context_) return;
    Frame& parent = frames_[depth_];
    parent.has_children = true;
    Frame& frame = frames_[++depth_];
    frame.number = ++elements_;
    frame.sighting = &see(parent, tag.name, false);
    frame.offset = offset_of(tag.start);
    frame.has_children = false;
    frame.is_nil = tag.nil;
    frame.text.clear();
    for (const Attribute& attribute : tag.attributes) {
      const bool is_data = attribute.name.uri != instance_namespace || attribute.name.local == "type";
      if (is_data) see_value(see(frame, attribute.name, true), attribute.value);
    }
  }

  void text(std::string_view piece) {
    Frame& frame = frames_[depth_];
    if (in_context_ || frame.text.size() > max_record_ || (frame.has_children && is_blank(piece))) return;
    frame.text += piece;
  }

  void end(const char* after) {
    if (in_context_) return;
    Frame& frame = frames_[depth_--];
    Sighting& sighting = *frame.sighting;
    sighting.largest_size = std::max(sighting.largest_size, offset_of(after) - frame.offset);
    if (frame.is_nil || (frame.has_children && is_blank(frame.text))) return;
    if (frame.has_children) sighting.value.see_kind(Kind::Text);
    see_value(sighting, frame.text);
  }

 private:
  struct Frame {
    Sighting* sighting = nullptr;
    uint64_t number = 0;
    uint64_t offset = 0;
    bool has_children = false;
    bool is_nil = false;
    std::string text;
  };

  uint64_t offset_of(const char* at) const { return block_offset_ + (at - block_.text().data()); }

  static void see_value(Sighting& sighting, std::string_view text) {
    if (is_blank(text)) return;
    sighting.has_text = true;
    sighting.value.see_text(text);
  }

  Sighting& see(Frame& parent, const Name& name, bool is_attribute) {
    Sighting& holder = *parent.sighting;
    holder.likely_next = find_part(holder, name, is_attribute);
    Sighting& part = *holder.parts[holder.likely_next++];
    part.repeats |= part.count++ > 0 && part.last_parent == parent.number;
    part.last_parent = parent.number;
    part.last_number = elements_;
    return part;
  }

  size_t find_part(Sighting& holder, const Name& name, bool is_attribute) {
    const auto matches = [&](size_t index) {
      const Sighting& part = *holder.parts[index];
      return part.local == name.local && part.is_attribute == is_attribute && part.uri == name.uri;
    };
    const size_t likely = holder.likely_next < holder.parts.size() ? holder.likely_next : 0;
    if (!holder.parts.empty() && matches(likely)) return likely;
    for (auto [each, end] = holder.positions.equal_range(name.local); each != end; ++each) {
      if (matches(each->second)) return each->second;
    }
    if (++sightings_ > most_sightings) {
      Failure failure(codes::limit_exceeded,
                      fmt::format("the file has over {} different paths of names", most_sightings), file_);
      failure.hint = "write its shape, with `{ *: T }` where names are data";
      throw failure;
    }
    Sighting& part = *holder.parts.emplace_back(
        new Sighting{std::string(name.local), std::string(name.uri), std::string(name.prefix()), is_attribute});
    part.first_number = elements_;
    return holder.positions.emplace(part.local, holder.parts.size() - 1)->second;
  }

  std::string file_;
  size_t max_record_;
  std::vector<Frame> frames_;
  size_t depth_ = 0;
  DocumentBlock block_;
  uint64_t block_offset_ = 0;
  uint64_t elements_ = 0;
  size_t sightings_ = 0;
  bool in_context_ = false;
};

}  // namespace

Sighting survey_document(const Spec& spec, std::unique_ptr<io::Input> input) {
  DocumentCutter cutter(ReadSpec{{spec.file, spec.options}}, std::move(input));
  Sighting document;
  Surveyor(spec, document).read(cutter);
  return document;
}

}  // namespace tenon::formats::xml
