#include "connect/ldap/sync_target.h"

#include <algorithm>

#include "connect/ldap/codes.h"
#include "connect/ldap/matching.h"
#include "connect/ldap/requests.h"
#include "formats/ldif/filter.h"
#include "values/utf8.h"

namespace tenon::connect::ldap {
namespace {

/// Past this, to read every entry costs a server less than to test each against the keys.
constexpr size_t most_keys_in_filter = 1000;

bool is_dn(std::string_view name) { return equals_ignoring_ascii_case(name, "dn"); }

int operation_of(sync::Modification::Kind kind) {
  if (kind == sync::Modification::Kind::Replace) return LDAP_MOD_REPLACE;
  return kind == sync::Modification::Kind::Add ? LDAP_MOD_ADD : LDAP_MOD_DELETE;
}

Failure failure_of(const Request& request, const Outcome& outcome) {
  Failure failure = outcome.to_failure(codes::change_refused, request.describe_failure());
  if (outcome.code == LDAP_ALREADY_EXISTS) {
    failure.hint = "an entry that lacks this key, or lies outside the sync's base, filter or classes, has that name";
  }
  if (outcome.code == LDAP_NO_SUCH_OBJECT && request.kind == Request::Kind::Insert) failure.hint = "it has no parent";
  return failure;
}

class DirectoryTarget final : public sync::Target {
 public:
  DirectoryTarget(std::shared_ptr<Directory> directory, const plan::Endpoint& endpoint)
      : directory_(std::move(directory)),
        schema_(directory_->required_schema()),
        query_(directory_->query_for(endpoint)),
        classes_(endpoint.options.texts("classes")) {}

  sync::Attribute attribute(std::string_view name) override {
    const Matching matching = is_dn(name) ? Matching::Dn : schema_.get(name).matching;
    sync::Attribute attribute{.name = schema_.name_of(name), .has_equality = matching != Matching::None};
    if (matching == Matching::None || matching == Matching::Bytes) return attribute;
    attribute.normalize = [schema = directory_->schema(), matching](sync::Cell value, std::string& form) {
      append_form(*schema, matching, value, form);
    };
    return attribute;
  }

  std::string base() const override { return query_.base; }

  void read(const sync::Search& wanted, const sync::EntryVisitor& visit) override {
    Query query = query_;
    for (const Field& field : wanted.attributes) query.attributes.push_back(field.name);
    if (can_filter_by_keys(wanted)) query.filter = "(&" + query.filter + key_filter(wanted) + ")";
    std::unique_ptr<Link> link = directory_->take_link();
    Search search(*link, schema_, std::move(query));
    while (const Entry* entry = search.next()) visit(entry->dn, entry->values);
    directory_->give_back(std::move(link));
  }

  void write(std::span<const Field> attributes, size_t /*key_count*/, std::span<const sync::Write> writes,
             const std::function<void(size_t)>& done) override {
    TextList names;
    for (const Field& field : attributes) names.push_back(is_dn(field.name) ? "" : schema_.name_to_write(field.name));
    std::unique_ptr<Link> link = directory_->take_link();
    Pipeline pipeline(*link);
    std::optional<Pipeline::Answer> refused;
    size_t next = 0;
    while (true) {
      for (; next < writes.size() && !refused && !pipeline.is_full() && !link->is_interrupted(); ++next) {
        pipeline.send(request_for(writes[next], names), next);
      }
      if (pipeline.empty()) break;
      Pipeline::Answer answer = pipeline.take();
      if (answer.outcome.code == LDAP_SUCCESS) {
        done(answer.tag);
      } else if (!refused || answer.tag < refused->tag) {
        refused = std::move(answer);
      }
    }
    if (refused) throw failure_of(request_for(writes[refused->tag], names), refused->outcome);
    if (next < writes.size()) link->throw_if_interrupted();
    directory_->give_back(std::move(link));
  }

  bool is_direct() const override { return true; }
  void commit() override {}

 private:
  bool can_filter_by_keys(const sync::Search& wanted) const {
    const auto is_comparable = [&](const Field& key) {
      return !is_dn(key.name) && schema_.get(key.name).matching != Matching::None;
    };
    return !wanted.keys.empty() && wanted.keys.size() <= most_keys_in_filter &&
           std::ranges::all_of(wanted.attributes.first(wanted.key_count), is_comparable);
  }

  static std::string key_filter(const sync::Search& wanted) {
    std::string filter = "(|";
    for (size_t first = 0; first < wanted.keys.size(); first += wanted.key_count) {
      filter += "(&";
      for (size_t part = 0; part < wanted.key_count; ++part) {
        filter += formats::ldif::equality_filter(wanted.attributes[part].name, wanted.keys[first + part]);
      }
      filter += ")";
    }
    return filter + ")";
  }

  Request request_for(const sync::Write& write, const TextList& names) const {
    Request request{write.kind, std::string(write.dn), {}, std::string(write.new_dn), write.keeps_old_values};
    for (const auto& [kind, attribute, values] : write.modifications) {
      if (names[attribute].empty()) continue;
      request.changes.push_back({operation_of(kind), names[attribute], {values.begin(), values.end()}});
    }
    if (write.kind == sync::Write::Kind::Insert) complete_entry(schema_, classes_, request);
    return request;
  }

  std::shared_ptr<Directory> directory_;
  const Schema& schema_;
  Query query_;
  TextList classes_;
};

}  // namespace

std::unique_ptr<sync::Target> open_sync_target(std::shared_ptr<Directory> directory, const plan::Endpoint& endpoint) {
  return std::make_unique<DirectoryTarget>(std::move(directory), endpoint);
}

}  // namespace tenon::connect::ldap
