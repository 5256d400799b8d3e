#include "connect/ldap/source.h"

#include "formats/ldif/attribute_values.h"
#include "formats/ldif/record.h"
#include "simd/scan.h"

namespace tenon::connect::ldap {
namespace {

/// Bounds a block of very small entries.
constexpr size_t bytes_per_cell = 16;

class EntryReader final : public formats::Reader {
 public:
  EntryReader(std::shared_ptr<Directory> directory, const plan::Endpoint& source, formats::ReadSpec spec)
      : directory_(std::move(directory)), spec_(std::move(spec)) {
    const Schema& schema = *directory_->schema();
    Query query = directory_->query_for(source);
    for (size_t index = 0; index < spec_.row.fields().size(); ++index) {
      const std::string& name = spec_.row.fields()[index].name;
      if (!schema.empty() && schema.name_of(name) != "dn") schema.get(name);
      // What a shape declares is checked in every entry, used or not.
      if (source.table && !spec_.usage.field(index).used()) continue;
      fields_.push_back(index);
      query.attributes.push_back(name);
    }
    link_ = directory_->take_link();
    search_.emplace(*link_, schema, std::move(query));
  }

  std::unique_ptr<formats::BlockReader> make_block_reader() override;

  const formats::ReadSpec& spec() const { return spec_; }
  /// The field that each attribute of an entry fills.
  const std::vector<size_t>& fields() const { return fields_; }

  const Entry* next() {
    const Entry* entry = search_ ? search_->next() : nullptr;
    if (entry || !search_) return entry;
    search_.reset();
    directory_->give_back(std::move(link_));
    return nullptr;
  }

  /// After a failure, nothing more is read.
  void abandon() { search_.reset(); }

 private:
  std::shared_ptr<Directory> directory_;
  formats::ReadSpec spec_;
  std::vector<size_t> fields_;
  std::unique_ptr<Link> link_;
  std::optional<Search> search_;
};

class EntryBlock final : public formats::BlockReader {
 public:
  explicit EntryBlock(EntryReader& reader) : reader_(reader), builder_(reader.spec()) {}

  bool fetch() override {
    texts_.reset();
    dns_.clear();
    values_.clear();
    failure_ = nullptr;
    try {
      for (size_t size = 0; size < reader_.spec().block_size;) {
        const Entry* entry = reader_.next();
        if (!entry) break;
        size += keep(*entry);
      }
    } catch (const Failure&) {
      failure_ = std::current_exception();
      reader_.abandon();
    }
    return !dns_.empty() || failure_;
  }

  formats::Decoded decode(Arena& arena) override {
    builder_.clear();
    auto value = values_.begin();
    for (size_t entry = 0; entry < dns_.size(); ++entry) {
      const formats::Slot row = builder_.add_row();
      builder_.root().open_record(row);
      for (; value != values_.end() && value->entry == entry; ++value) {
        formats::Cells& field = builder_.root().fields()[value->field];
        const bool is_text = simd::valid_utf8_prefix(value->text) == value->text.size();
        formats::ldif::add_value(builder_, field, row, {.value = value->text, .is_text = is_text}, arena);
      }
    }
    formats::Decoded decoded = builder_.finish(arena);
    for (Fault& fault : decoded.faults) fault.message += ", in the entry " + quote_value(dns_[fault.row]);
    decoded.failure = failure_;
    return decoded;
  }

  /// An entry's DN stands for it, so that no reject holds a password.
  formats::Origins origins(Arena& /*arena*/) override {
    for (std::string_view& dn : dns_) dn = dn.substr(0, simd::valid_utf8_prefix(dn));
    return {.file = reader_.spec().file, .records = dns_.data()};
  }

 private:
  struct Value {
    size_t entry;
    size_t field;
    std::string_view text;
  };

  /// Gives about how many bytes it takes.
  size_t keep(const Entry& entry) {
    size_t size = entry.dn.size() + bytes_per_cell * (1 + reader_.spec().row.fields().size());
    for (size_t attribute = 0; attribute < entry.values.size(); ++attribute) {
      for (const std::string_view text : entry.values[attribute]) {
        values_.push_back({dns_.size(), reader_.fields()[attribute], texts_.copy(text)});
        size += text.size();
      }
    }
    dns_.push_back(texts_.copy(entry.dn));
    return size;
  }

  EntryReader& reader_;
  formats::ShapeBuilder builder_;
  Arena texts_;
  std::vector<std::string_view> dns_;
  std::vector<Value> values_;
  std::exception_ptr failure_;
};

std::unique_ptr<formats::BlockReader> EntryReader::make_block_reader() { return std::make_unique<EntryBlock>(*this); }

}  // namespace

plan::Table describe_entries(const Directory& directory, const plan::Endpoint& source) {
  const Schema& schema = directory.required_schema();
  directory.query_for(source);
  plan::Table table{.columns = {{"dn", Kind::Text}}};
  for (const AttributeType* type : schema.attributes_of(source.options.texts("classes"))) {
    table.columns.push_back({type->name, type->is_single ? Type(type->kind) : Type::list(type->kind)});
  }
  return table;
}

std::unique_ptr<formats::Reader> open_entries(std::shared_ptr<Directory> directory, const plan::Endpoint& source,
                                              formats::ReadSpec spec) {
  return std::make_unique<EntryReader>(std::move(directory), source, std::move(spec));
}

}  // namespace tenon::connect::ldap
