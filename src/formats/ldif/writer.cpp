#include "formats/ldif/writer.h"

#include <algorithm>

#include "base/codes.h"
#include "formats/ldif/attribute_values.h"
#include "formats/ldif/record.h"
#include "formats/text_writer.h"
#include "values/base64.h"

namespace tenon::formats::ldif {
namespace {

/// RFC 2849's SAFE-STRING, less what editors and terminals would change.
bool is_safe(std::string_view value) {
  if (value.empty()) return true;
  if (std::string_view(" :<").contains(value.front()) || value.back() == ' ') return false;
  return std::ranges::all_of(value, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

class LdifPrinter final : public RowPrinter {
 public:
  explicit LdifPrinter(const Spec& spec) {
    const std::map<std::string, std::optional<Attribute>*> special = {{"dn", &dn_},
                                                                      {"control", &control_},
                                                                      {"changetype", &changetype_},
                                                                      {"newrdn", &new_rdn_},
                                                                      {"deleteoldrdn", &delete_old_rdn_},
                                                                      {"newsuperior", &new_superior_}};
    for (size_t i = 0; i < spec.row.fields().size(); ++i) {
      const Field& field = spec.row.fields()[i];
      if (field.type.is(Kind::List) && field.type.item().is(Kind::Record)) {
        const Type& part = field.type.item();
        modifications_ = {i, *part.find_field(operation_field), *part.find_field(attribute_field),
                          Attribute(part, *part.find_field(values_field), spec.options)};
      } else if (const auto found = special.find(lower_case(field.name)); found != special.end()) {
        found->second->emplace(spec.row, i, spec.options).name = found->first;
      } else {
        attributes_.emplace_back(spec.row, i, spec.options);
      }
    }
  }

  void print(const Column& rows, Arena& /*arena*/, Buffer& out, size_t* ends, Faults& faults) override {
    out_ = &out;
    faults_ = &faults;
    for (row_ = 0; row_ < rows.size; ++row_) {
      out.append("\n");
      print_record(rows);
      ends[row_] = out.size();
    }
  }

 private:
  struct Modifications {
    size_t index;
    size_t operation;
    size_t attribute;
    Attribute values;
  };

  void print_record(const Column& rows) {
    if (!print_field(dn_, rows)) return refuse("an entry needs a dn", "dn");
    print_field(control_, rows);
    std::optional<Change> change = Change::None;
    if (print_field(changetype_, rows)) change = find_change(rows.field(changetype_->index).texts()[row_]);
    if (!change) return refuse("it must be add, delete, modify, modrdn or moddn", "changetype");
    const bool has_parts = modifications_ && rows.field(modifications_->index).ranges()[row_].size > 0;
    if (has_parts && change != Change::Modify) return refuse("modifications need the changetype modify", "changetype");
    if (change == Change::Delete) return;
    if (change == Change::Rename) return print_rename(rows);
    for (const Attribute& attribute : attributes_) {
      if (rows.field(attribute.index).is_null(row_)) continue;
      if (change == Change::Modify) print_line("replace", attribute.name);
      print_values(attribute.name, attribute, rows, row_);
      if (change == Change::Modify) out_->append("-\n");
    }
    if (has_parts) print_modifications(*modifications_, rows.field(modifications_->index));
    for (const auto* field : {&new_rdn_, &delete_old_rdn_, &new_superior_}) {
      if (change != Change::Modify) print_field(*field, rows);
    }
  }

  void print_rename(const Column& rows) {
    if (!print_field(new_rdn_, rows)) return refuse("a rename needs the new RDN", "newrdn");
    if (!print_field(delete_old_rdn_, rows))
      return refuse("a rename must say what becomes of the old RDN", "deleteoldrdn");
    print_field(new_superior_, rows);
  }

  void print_modifications(const Modifications& fields, const Column& lists) {
    const Column& parts = *lists.items;
    for (uint32_t part = lists.ranges()[row_].begin; part < lists.ranges()[row_].end(); ++part) {
      const std::string_view operation = parts.field(fields.operation).texts()[part];
      const std::string_view name = parts.field(fields.attribute).texts()[part];
      if (!is_operation(operation)) {
        return refuse(quote_value(operation) + " is not add, delete, replace or increment", "modifications.operation");
      }
      if (!is_attribute_name(name) || lower_case(name) == "dn") {
        return refuse(quote_value(name) + " is not the name of an attribute", "modifications.attribute");
      }
      print_line(operation, name);
      print_values(name, fields.values, parts, part);
      out_->append("-\n");
    }
  }

  bool print_field(const std::optional<Attribute>& attribute, const Column& rows) {
    if (!attribute || rows.field(attribute->index).is_null(row_)) return false;
    print_values(attribute->name, *attribute, rows, row_);
    return true;
  }

  void print_values(std::string_view name, const Attribute& attribute, const Column& records, uint32_t row) {
    attribute.for_each_value(records, row, value_, [&](std::string_view value) { print_line(name, value); });
  }

  void print_line(std::string_view name, std::string_view value) {
    constexpr size_t width = 76;
    line_.clear();
    line_.append(name);
    if (is_safe(value)) {
      line_.append(value.empty() ? ":" : ": ");
      line_.append(value);
    } else {
      line_.append(":: ");
      line_.keep(print_base64(line_.reserve(base64_size(value.size())), value));
    }
    out_->append(line_.view().substr(0, width));
    for (size_t at = width; at < line_.size(); at += width - 1) {
      out_->append("\n ");
      out_->append(line_.view().substr(at, width - 1));
    }
    out_->append("\n");
  }

  void refuse(std::string message, std::string field) {
    faults_->push_back({row_, codes::unwritable_value, std::move(message), std::move(field)});
  }

  std::optional<Attribute> dn_, control_, changetype_, new_rdn_, delete_old_rdn_, new_superior_;
  std::vector<Attribute> attributes_;
  std::optional<Modifications> modifications_;
  Buffer* out_ = nullptr;
  Faults* faults_ = nullptr;
  uint32_t row_ = 0;
  Buffer value_;
  Buffer line_;
};

}  // namespace

std::unique_ptr<Writer> open_writer(const Spec& spec, io::Output& output) {
  return make_text_writer(spec, output, {.separator = "\n"}, [spec] { return std::make_unique<LdifPrinter>(spec); });
}

}  // namespace tenon::formats::ldif
