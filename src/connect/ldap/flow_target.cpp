#include "connect/ldap/flow_target.h"

#include <fmt/format.h>

#include <set>

#include "base/codes.h"
#include "connect/ldap/codes.h"
#include "connect/ldap/entry_loader.h"
#include "connect/ldap/matching.h"
#include "formats/ldif/attribute_values.h"

namespace tenon::connect::ldap {
namespace {

/// How the rows of one target become entries.
struct Mapping {
  Mapping(const Schema& schema, const plan::Endpoint& endpoint)
      : schema(schema),
        classes(endpoint.options.texts("classes")),
        base(endpoint.subject),
        base_form(form_of(schema, Matching::Dn, base)) {
    schema.check_classes(classes);
    std::set<std::string> names;
    for (size_t index = 0; index < endpoint.row.fields().size(); ++index) {
      const std::string& name = endpoint.row.fields()[index].name;
      if (schema.name_of(name) == "dn") {
        dn_field = index;
        continue;
      }
      attributes.emplace_back(endpoint.row, index, endpoint.options).name = schema.name_to_write(name);
      if (names.insert(attributes.back().name).second) continue;
      throw Failure(codes::not_in_schema, fmt::format("two fields name the attribute `{}`", attributes.back().name));
    }
  }

  const Schema& schema;
  TextList classes;
  std::string base;
  std::string base_form;
  size_t dn_field = 0;
  std::vector<formats::ldif::Attribute> attributes;
};

class EntryBlockWriter final : public formats::BlockWriter {
 public:
  EntryBlockWriter(const Mapping& mapping, EntryLoader& loader) : mapping_(mapping), loader_(loader) {}

  void encode(const Column& rows, Arena& /*arena*/, Faults& faults) override {
    entries_.clear();
    const Column& dns = rows.field(mapping_.dn_field);
    for (uint32_t row = 0; row < rows.size; ++row) {
      NewEntry entry{.request = {.dn = std::string(dns.texts()[row])}, .row = static_cast<uint32_t>(entries_.size())};
      if (std::string problem = place(entry); !problem.empty()) {
        faults.push_back({row, codes::unwritable_value, std::move(problem), "dn"});
        continue;
      }
      for (const auto& attribute : mapping_.attributes) entry.request.changes.push_back(change(attribute, rows, row));
      entry.mapped = entry.request.changes.size();
      complete_entry(mapping_.schema, mapping_.classes, entry.request);
      entries_.push_back(std::move(entry));
    }
  }

  void write() override {
    const Faults faults = write_or_refuse(true);
    if (!faults.empty()) throw Failure(faults.front().code, faults.front().message);
  }
  void discard() override { entries_.clear(); }
  Faults write_or_refuse(bool stop_at_first) override { return loader_.load(std::move(entries_), stop_at_first); }

 private:
  /// Finds the form of its DN, or says what is wrong with it.
  std::string place(NewEntry& entry) const {
    const std::string& dn = entry.request.dn;
    if (dn.empty()) return "an entry needs a dn";
    if (!append_dn_form(mapping_.schema, dn, entry.form)) return quote_value(dn) + " is not a DN; `rdn` builds one";
    const std::string& base = mapping_.base_form;
    if (base.empty() || entry.form == base || entry.form.ends_with("," + base)) return {};
    return fmt::format("{} is not below {}", quote_value(dn), quote_value(mapping_.base));
  }

  /// A directory holds no empty value, and no value twice.
  Change change(const formats::ldif::Attribute& attribute, const Column& rows, uint32_t row) {
    Change change{.attribute = attribute.name};
    attribute.for_each_value(rows, row, spelled_, [&](std::string_view value) {
      if (!value.empty()) change.values.emplace_back(value);
    });
    if (change.values.size() < 2) return change;
    const Matching matching = mapping_.schema.get(attribute.name).matching;
    std::set<std::string> forms;
    std::erase_if(change.values, [&](const std::string& value) {
      return !forms.insert(form_of(mapping_.schema, matching, value)).second;
    });
    return change;
  }

  const Mapping& mapping_;
  EntryLoader& loader_;
  std::vector<NewEntry> entries_;
  Buffer spelled_;
};

class FlowTarget final : public Destination, formats::Writer {
 public:
  FlowTarget(std::shared_ptr<Directory> directory, const plan::Endpoint& endpoint)
      : directory_(std::move(directory)),
        mapping_(directory_->required_schema(), endpoint),
        link_(directory_->take_link()),
        loader_(*link_, endpoint.options.text("mode") == "upsert") {}

  formats::Writer& writer() override { return *this; }
  void prepare() override { finish(); }
  void commit() override { directory_->give_back(std::move(link_)); }
  bool is_direct() const override { return true; }
  std::optional<uint64_t> rows_kept() const override { return loader_.written(); }

 private:
  std::unique_ptr<formats::BlockWriter> make_block_writer() override {
    return std::make_unique<EntryBlockWriter>(mapping_, loader_);
  }
  void finish() override { loader_.finish(); }
  bool refuses_rows() const override { return true; }

  std::shared_ptr<Directory> directory_;
  Mapping mapping_;
  std::unique_ptr<Link> link_;
  EntryLoader loader_;
};

}  // namespace

std::unique_ptr<Destination> open_flow_target(std::shared_ptr<Directory> directory, const plan::Endpoint& endpoint) {
  return std::make_unique<FlowTarget>(std::move(directory), endpoint);
}

}  // namespace tenon::connect::ldap
