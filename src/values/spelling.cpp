#include "values/spelling.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/codes.h"
#include "values/utf8.h"
#include "values/value_reader.h"

namespace tenon {
namespace {

bool has_date(Kind kind) { return kind == Kind::Date || kind == Kind::DateTime || kind == Kind::Timestamp; }

bool is_month(const TimeFormat::Item& item) { return std::string_view("mbB").contains(item.directive); }

class SpellingCompiler {
 public:
  SpellingCompiler(const Type& type, bool for_reading, const Options& endpoint)
      : type_(type), own_(type.options()), endpoint_(endpoint), for_reading_(for_reading) {
    spelling.nulls = own_.has("nulls") ? own_.texts("nulls") : endpoint_.texts("nulls");
    compile_marks();
    compile_time();
  }

  Spelling spelling;
  std::vector<OptionProblem> problems;

 private:
  void report(std::string_view option, std::string message, std::string hint = {}) {
    problems.push_back({std::move(message), std::move(hint), std::string(option)});
  }

  /// Whether the type has the option, and may.
  bool takes(std::string_view option, bool suits, std::string_view suited) {
    if (own_.has(option) && !suits)
      report(option, fmt::format("`{}:` is for {}, not for {}", option, suited, kind_name(type_.kind())));
    return own_.has(option) && suits;
  }

  std::optional<std::string> mark(std::string_view option, size_t fewest) {
    std::optional<std::string> mark = (takes(option, type_.is_number(), "numbers") ? own_ : endpoint_).text(option);
    if (!mark) return mark;
    const size_t size = count_code_points(*mark);
    if (size < fewest || size > 1 || mark->find_first_of("0123456789+-eE") != std::string::npos)
      report(option, fmt::format("`{}:` takes one character that is no other part of a number, not {}", option,
                                 quote_value(*mark)));
    return mark;
  }

  void compile_marks() {
    spelling.decimal = mark("decimal", 1);
    spelling.thousands = mark("thousands", 0);
    if (spelling.decimal && spelling.decimal == spelling.thousands) {
      if (own_.has("decimal") == own_.has("thousands"))
        report("thousands", "`decimal:` and `thousands:` must differ");
      else
        (own_.has("decimal") ? spelling.thousands : spelling.decimal).reset();
    }
    if (!spelling.decimal && spelling.thousands == ".") spelling.decimal = ",";
    if (!spelling.decimal && spelling.thousands == ",") spelling.decimal = ".";
    if (takes("implied", type_.is(Kind::Decimal), "decimals")) spelling.implied = own_.flag("implied") == true;
  }

  void compile_time() {
    const bool dated = has_date(type_.kind());
    if (takes("zone", dated, "dates, datetimes and timestamps")) {
      const std::string name = own_.text("zone").value_or("");
      spelling.zone = TimeZone::find(name);
      if (!spelling.zone)
        report("zone", fmt::format("there is no time zone {}", quote_value(name)),
               R"(use an IANA name such as "Europe/Berlin", or an offset such as "+09:00")");
    }
    if (takes("ambiguous", type_.is(Kind::Timestamp), "timestamps")) {
      const std::optional<Ambiguous> choice = parse_ambiguous(own_.text("ambiguous").value_or(""));
      if (!choice) report("ambiguous", R"(`ambiguous:` is "earlier" or "later")");
      spelling.ambiguous = choice.value_or(Ambiguous::Refuse);
    }
    if (takes("year", dated, "dates, datetimes and timestamps")) {
      const int64_t year = own_.number("year").value_or(0);
      if (year < 1 || year > 9999) report("year", "`year:` runs from 1 to 9999");
      spelling.year = static_cast<int>(year);
    }
    if (!takes("format", dated || type_.is(Kind::Time), "dates and times")) return;
    const std::optional<std::string> only = own_.text("format");
    for (const std::string& pattern : only ? TextList{*only} : own_.texts("format")) add_format(pattern);
  }

  void add_format(const std::string& pattern) {
    auto format = TimeFormat::compile(pattern);
    if (!format) return report("format", format.error());
    const auto lacks = [&](std::string_view what, std::string hint) {
      report("format", fmt::format("the format {} {}", quote_value(pattern), what), std::move(hint));
    };
    if (std::ranges::none_of(format->items(), &TimeFormat::Item::directive))
      return lacks("has no part of a date or time", R"(write it as strftime does, such as "%d/%m/%Y %H:%M")");
    if (for_reading_ && !format->is_epoch())
      check_for_reading(*format, lacks);
    else if (type_.is(Kind::Time) && format->find("YyCGmdjVUWuwbBaAsEL"))
      lacks("has a part of a date, which a time lacks", "`%m` is the month and `%M` the minute");
    else if (!for_reading_ && !type_.is(Kind::Timestamp) && format->find("z:Z"))
      lacks(fmt::format("has a zone, which {} lacks", with_article(type_.kind())), "use a timestamp");
    spelling.formats.push_back(std::move(*format));
  }

  void check_for_reading(const TimeFormat& format, const auto& lacks) {
    const Kind kind = type_.kind();
    if (const char directive = format.find("CGVUW"))
      lacks(fmt::format("has `%{}`, which can only be written", directive), "");
    else if (has_date(kind) && !format.find("Yy") && !own_.has("year"))
      lacks("has no year", "add `%Y`, or give it with `year:`");
    else if (std::ranges::count_if(format.items(), is_month) > 1)
      lacks("has the month twice", "`%m` is the month and `%M` the minute");
    else if (has_date(kind) && format.find("d") && !format.find("mbB"))
      lacks("has a day but no month", "`%m` is the month and `%M` the minute");
    else if ((kind == Kind::Time || format.find("M")) && !format.find("HI"))
      lacks("has no hour", "`%H` is the hour, `%M` the minute and `%m` the month");
    else if (format.find("I") && !format.find("pP"))
      lacks("has `%I` but no `%p` to tell morning from afternoon", "`%H` counts 24 hours");
    else if (kind == Kind::Timestamp && !format.find("z:Z") && !own_.has("zone"))
      lacks("has no offset, which a timestamp needs", "add `%z`, or name the zone with `zone:`");
  }

  const Type& type_;
  const Options& own_;
  const Options& endpoint_;
  bool for_reading_;
};

}  // namespace

Spelling Spelling::of(const Type& type, bool for_reading, const Options& endpoint) {
  SpellingCompiler compiler(type, for_reading, endpoint);
  if (compiler.problems.empty()) return std::move(compiler.spelling);
  Failure failure(codes::invalid_argument, compiler.problems[0].message);
  failure.hint = compiler.problems[0].hint;
  throw failure;
}

std::vector<OptionProblem> spelling_problems(const Type& type, bool for_reading, const Options& endpoint) {
  return SpellingCompiler(type, for_reading, endpoint).problems;
}

std::string with_article(Kind kind) { return fmt::format("{} {}", kind == Kind::Int ? "an" : "a", kind_name(kind)); }

}  // namespace tenon
