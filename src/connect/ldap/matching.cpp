#include "connect/ldap/matching.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ranges>
#include <vector>

#include "connect/ldap/dn.h"
#include "values/digits.h"
#include "values/utf8.h"

namespace tenon::connect::ldap {
namespace {

/// NFKC. Like OpenLDAP, it lowers each letter by itself, so "ß" stays apart from "ss". What is not UTF-8 stays as it
/// is.
std::string unicode_form(std::string_view text, bool ignores_case) {
  const utf8proc_custom_func lower = [](utf8proc_int32_t code, void*) { return utf8proc_tolower(code); };
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map_custom(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                          // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the options are bits.
                          static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE),
                          ignores_case ? lower : nullptr, nullptr);
  std::string form(size < 0 ? text : std::string_view(reinterpret_cast<char*>(mapped), static_cast<size_t>(size)));
  std::free(mapped);
  return form;
}

/// Spaces count only between words, and there as one.
void append_text(std::string_view text, bool ignores_case, std::string& form) {
  const bool is_plain = std::ranges::none_of(text, [](char byte) { return byte & 0x80; });
  const std::string mapped = is_plain ? std::string() : unicode_form(text, ignores_case);
  const size_t start = form.size();
  bool after_space = false;
  for (const char byte : is_plain ? text : mapped) {
    if (byte != ' ' && after_space && form.size() > start) form += ' ';
    after_space = byte == ' ';
    if (!after_space) form += ignores_case && is_plain ? ascii_lower(byte) : byte;
  }
}

void append_without(std::string_view text, std::string_view ignored, std::string& form) {
  std::ranges::copy_if(text, std::back_inserter(form), [&](char byte) { return !ignored.contains(byte); });
}

/// `YYYYMMDDHH[MM[SS]][.fraction]` and then `Z` or an offset, as seconds since 1970 and the fraction.
void append_time(std::string_view text, std::string& form) {
  std::string_view rest = text;
  const auto take_pair = [&] {
    if (rest.size() < 2 || !is_digit(rest[0]) || !is_digit(rest[1])) return -1;
    const int number = (rest[0] - '0') * 10 + rest[1] - '0';
    rest.remove_prefix(2);
    return number;
  };
  const int parts[] = {take_pair(), take_pair(), take_pair(), take_pair(), take_pair(), take_pair(), take_pair()};
  const auto [century, year, month, day, hour, minute, second] = parts;
  std::string_view fraction;
  if (rest.starts_with('.') || rest.starts_with(',')) {
    fraction = rest.substr(1, rest.find_first_not_of("0123456789", 1) - 1);
    rest.remove_prefix(fraction.size() + 1);
    fraction = fraction.substr(0, fraction.find_last_not_of('0') + 1);
  }
  const char zone = rest.empty() ? ' ' : rest[0];
  rest.remove_prefix(rest.empty() ? 0 : 1);
  const int offset_hours = std::max(take_pair(), 0);
  const int offset = (zone == '-' ? -60 : 60) * (offset_hours * 60 + std::max(take_pair(), 0));
  const std::chrono::year_month_day date = std::chrono::year(century * 100 + year) / month / day;
  if (hour < 0 || !date.ok() || !rest.empty() || !std::string_view("Z+-").contains(zone) ||
      (second < 0 && !fraction.empty())) {
    form += text;
    return;
  }
  const int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  const int seconds = hour * 3600 + std::max(minute, 0) * 60 + std::max(second, 0) - offset;
  fmt::format_to(std::back_inserter(form), "@{}.{}", days * 86'400 + seconds, fraction);
}

std::string naming_form(const Schema& schema, const NamingValue& naming) {
  const AttributeType* type = schema.find(naming.attribute);
  std::string form;
  append_text(type ? type->name : naming.attribute, true, form);
  form += '=';
  // A DN inside a DN could nest without end.
  const bool is_known = type && type->matching != Matching::Dn && type->matching != Matching::DnAndUid;
  for (const char byte : form_of(schema, is_known ? type->matching : Matching::CaseIgnore, naming.value)) {
    if (byte == '\0' || std::string_view(",+\"\\<>;=#").contains(byte)) {
      form += fmt::format("\\{:02x}", byte);
    } else {
      form += byte;
    }
  }
  return form;
}

void append_rdn(const Schema& schema, const SplitDn& split, std::string& form) {
  std::vector<std::string> parts;
  for (const NamingValue& naming : split.values) parts.push_back(naming_form(schema, naming));
  std::ranges::sort(parts);
  for (const std::string& part : parts) (&part == parts.data() ? form : form += '+') += part;
}

}  // namespace

bool append_dn_form(const Schema& schema, std::string_view dn, std::string& form) {
  // Far longer than any server takes, and so a bound on the work.
  constexpr size_t longest = 32 << 10;
  const size_t start = form.size();
  while (!dn.empty()) {
    const std::optional<SplitDn> split = dn.size() <= longest ? split_dn(dn) : std::nullopt;
    if (!split) {
      form.resize(start);
      return false;
    }
    if (form.size() > start) form += ',';
    append_rdn(schema, *split, form);
    dn = split->parent;
  }
  return true;
}

void append_form(const Schema& schema, Matching matching, std::string_view value, std::string& form) {
  switch (matching) {
    case Matching::None:
    case Matching::Bytes:
      form += value;
      break;
    case Matching::CaseExact:
    case Matching::CaseIgnore:
      append_text(value, matching == Matching::CaseIgnore, form);
      break;
    case Matching::CaseIgnoreList:
      for (const auto line : std::views::split(value, '$')) {
        append_text({line.begin(), line.end()}, true, form);
        form += '$';
      }
      break;
    case Matching::Digits:
      append_without(value, " ", form);
      break;
    case Matching::Telephone:
      append_without(value, " -", form);
      break;
    case Matching::Dn:
      if (!append_dn_form(schema, value, form)) form += value;
      break;
    case Matching::DnAndUid: {
      const size_t uid = value.ends_with("'B") ? std::min(value.rfind("#'"), value.size()) : value.size();
      append_form(schema, Matching::Dn, value.substr(0, uid), form);
      form += value.substr(uid);
      break;
    }
    case Matching::Time:
      append_time(value, form);
      break;
    case Matching::Oid: {
      const std::string_view oid = schema.oid_of(value);
      append_text(oid.empty() ? value : oid, true, form);
      break;
    }
  }
}

std::string form_of(const Schema& schema, Matching matching, std::string_view value) {
  std::string form;
  append_form(schema, matching, value, form);
  return form;
}

}  // namespace tenon::connect::ldap
