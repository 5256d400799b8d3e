#include "sync/rehearsal.h"

#include <algorithm>
#include <stdexcept>

#include "sync/cells.h"
#include "values/utf8.h"

namespace tenon::sync {
namespace {

void append_in_lower_case(Cell value, std::string& form) {
  std::ranges::transform(value, std::back_inserter(form), ascii_lower);
}

}  // namespace

GivenTarget::GivenTarget(const plan::Flow& flow) : flow_(flow) {
  const plan::Sync& sync = *flow.sync;
  images_.resize(sync.given.empty() ? 0 : sync.given[0].values.column().ranges()[0].size);
  for (size_t entry = 0; entry < images_.size(); ++entry) {
    Image image(sync.attributes.size());
    for (const auto& [attribute, values] : sync.given) {
      std::vector<Cell> cells;
      append_cells(*values.column().items, values.column().ranges()[0].begin + entry, cells);
      if (!cells.empty()) image.set(std::min<size_t>(attribute, image.dn_place()), cells);
    }
    image.pack(images_[entry]);
  }
}

const Column& GivenTarget::entries_after(const Changes& changes, Arena& arena) const {
  std::vector<std::string_view> images(images_.begin(), images_.end());
  for (const Change& change : changes.all) {
    if (change.before.empty()) images.emplace_back(change.after);
    if (!change.before.empty()) *std::ranges::find(images, change.before) = change.after;
  }
  std::erase(images, "");
  return column_of_entries(arena, *flow_.sync, images);
}

Attribute GivenTarget::attribute(std::string_view name) {
  if (!flow_.sync->is_directory) return {std::string(name)};
  Attribute attribute{.normalize = append_in_lower_case};
  append_in_lower_case(name, attribute.name);
  return attribute;
}

std::string GivenTarget::base() const { return flow_.sync->is_directory ? flow_.into->endpoint.subject : ""; }

void GivenTarget::read(const Search& search, const EntryVisitor& visit) {
  Image image(flow_.sync->attributes.size());
  std::vector<Cells> values(search.attributes.size());
  for (const std::string& packed : images_) {
    image.unpack(packed);
    for (size_t attribute = 0; attribute < values.size(); ++attribute) values[attribute] = image[attribute];
    visit(image.dn(), values);
  }
}

void GivenTarget::write(std::span<const Field>, size_t, std::span<const Write>, const std::function<void(size_t)>&) {
  throw std::logic_error("a test writes nothing");
}

}  // namespace tenon::sync
