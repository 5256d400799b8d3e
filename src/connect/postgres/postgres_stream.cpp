#include <fmt/format.h>
#include <algorithm>

#include "connect/database/cells.h"
#include "connect/database/column_types.h"
#include "connect/postgres/postgres_link.h"
#include "connect/postgres/postgres_types.h"
#include "values/print.h"

namespace tenon::connect::postgres {
namespace {

int64_t get_int(std::string_view cell) {
  if (cell.size() == 8) return get_big_endian<int64_t>(cell.data());
  return cell.size() == 4 ? get_big_endian<int32_t>(cell.data()) : get_big_endian<int16_t>(cell.data());
}

double get_float(std::string_view cell) {
  if (cell.size() == 4) return widen_float(std::bit_cast<float>(get_big_endian<uint32_t>(cell.data())));
  return std::bit_cast<double>(get_big_endian<uint64_t>(cell.data()));
}

/// For an int and the kinds of time. False for a value that Tenon's type cannot hold.
bool get_count(Kind kind, std::string_view cell, int64_t& value) {
  value = get_int(cell.substr(0, 8));
  switch (kind) {
    case Kind::Int:
      return true;
    case Kind::Date:
      return day_in_range(value += epoch_days);
    case Kind::Time:
      return value < micros_per_day;
    case Kind::Duration: {
      const Int128 micros = value + Int128{get_int(cell.substr(8, 4))} * micros_per_day;
      value = static_cast<int64_t>(micros);
      return fits_64_bits(micros) && get_int(cell.substr(12)) == 0;
    }
    default:
      return !__builtin_add_overflow(value, epoch_days * micros_per_day, &value) && micros_in_range(value);
  }
}

std::string describe_outlier(Kind kind, std::string_view cell) {
  if (kind == Kind::Time) return "24:00:00";
  const int64_t count = get_int(cell.substr(0, 8));
  if (kind == Kind::Duration) {
    return fmt::format("{} months {} days {} microseconds", get_int(cell.substr(12)), get_int(cell.substr(8, 4)),
                       count);
  }
  const bool is_date = kind == Kind::Date;
  if (count == (is_date ? INT32_MAX : INT64_MAX)) return "infinity";
  if (count == (is_date ? INT32_MIN : INT64_MIN)) return "-infinity";
  return fmt::format("2000-01-01 {:+} {}", count, is_date ? "days" : "microseconds");
}

std::string_view print_cell(const WireType& wire, std::string_view cell, Arena& arena) {
  if (wire.kind == Kind::Decimal) return print_numeric(cell, arena);
  if (wire.size == 0) return cell.substr(wire.oid == jsonb_oid ? 1 : 0);
  if (wire.kind == Kind::Bool) return arena.keep(print_bool(arena.reserve(most_printed_bytes), cell[0]));
  if (wire.kind == Kind::Float) return arena.keep(print_float(arena.reserve(most_printed_bytes), get_float(cell)));
  int64_t value = 0;
  if (!get_count(wire.kind, cell, value)) return arena.copy(describe_outlier(wire.kind, cell));
  const auto print = wire.kind == Kind::Int        ? print_int
                     : wire.kind == Kind::Date     ? print_date
                     : wire.kind == Kind::Time     ? print_time
                     : wire.kind == Kind::DateTime ? print_datetime
                     : wire.kind == Kind::Duration ? print_duration
                                                   : print_timestamp;
  return arena.keep(print(arena.reserve(most_printed_bytes), value));
}

/// By binary COPY, or through a cursor where there are parameters, which COPY does not take.
class PostgresStream final : public RowStream {
 public:
  PostgresStream(std::unique_ptr<Link> link, const Statement& query, std::unique_ptr<Link>& give_back)
      : link_(std::move(link)), give_back_(give_back), copies_(query.parameters.empty()) {
    const Parameters parameters(query.parameters);
    const std::string select = with_known_types(query.text, link_->describe(query.text, parameters).get());
    link_->run(copies_ ? fmt::format("COPY ({}\n) TO STDOUT (FORMAT binary)", select)
                       : "DECLARE tenon NO SCROLL CURSOR FOR " + select,
               parameters);
  }
  ~PostgresStream() override {
    if (has_ended_ && !give_back_) give_back_ = std::move(link_);
  }

  size_t fetch(Buffer& block, size_t bytes) override {
    if (has_ended_) return 0;
    return copies_ ? copy(block, bytes) : fetch_from_cursor(block, bytes);
  }

  const Column* decode(size_t column, const Column& cells, const Type& type, Arena& arena) const override {
    const Kind kind = types_[column]->kind;
    if (type.is(Kind::Bytes)) return &to_text(column, cells, type, arena);
    if (!type.is(kind) || kind == Kind::Json) return nullptr;
    switch (layout_of(type)) {
      case Layout::Bool:
        return convert_cells<uint8_t>(cells, arena, [](std::string_view cell, uint8_t& value) {
          value = cell[0] != 0;
          return true;
        });
      case Layout::Int:
        return convert_cells<int64_t>(
            cells, arena, [&](std::string_view cell, int64_t& value) { return get_count(kind, cell, value); });
      case Layout::Decimal:
        return convert_cells<Int128>(
            cells, arena, [&](std::string_view cell, Int128& units) { return get_numeric(cell, type, units); });
      case Layout::Float:
        return convert_cells<double>(cells, arena, [](std::string_view cell, double& value) {
          value = get_float(cell);
          return true;
        });
      default:
        // The server sends only valid UTF-8.
        return &cells;
    }
  }

  const Column& to_text(size_t column, const Column& cells, const Type& /*type*/, Arena& arena) const override {
    return *convert_cells<std::string_view>(cells, arena, [&](std::string_view cell, std::string_view& text) {
      text = print_cell(*types_[column], cell, arena);
      return true;
    });
  }

 private:
  /// The server turns all other types into text, and takes the padding off a `character(n)`.
  std::string with_known_types(const std::string& select, const PGresult* description) {
    std::string values;
    std::string names;
    for (int column = 0; column < pq_.PQnfields(description); ++column) {
      const WireType* wire = find_wire_type(pq_.PQftype(description, column));
      const bool is_cast = !wire || wire->oid == uuid_oid || wire->oid == character_oid;
      types_.push_back(is_cast ? find_wire_type(text_oid) : wire);
      values += fmt::format("{}c{}{}", column ? ", " : "", column, is_cast ? "::text" : "");
      names += fmt::format("{}c{}", column ? ", " : "", column);
    }
    return values == names ? select : fmt::format("SELECT {} FROM ({}\n) AS q({})", values, select, names);
  }

  /// Each message is one row. The first starts with the header, and the last is a count of -1.
  size_t copy(Buffer& block, size_t bytes) {
    constexpr size_t header_size = 19;
    size_t rows = 0;
    while (rows == 0 || block.size() < bytes) {
      char* message = nullptr;
      const int size = pq_.PQgetCopyData(link_->handle(), &message, 0);
      if (size < -1) throw link_->failure(nullptr);
      if (size == -1) {
        link_->check(link_->finish_copy());
        has_ended_ = true;
        break;
      }
      std::string_view row(message, size);
      if (std::exchange(awaits_header_, false)) row.remove_prefix(header_size);
      if (!row.empty() && get_big_endian<int16_t>(row.data()) >= 0) {
        block.append(row);
        ++rows;
      }
      pq_.PQfreemem(message);
    }
    return rows;
  }

  size_t fetch_from_cursor(Buffer& block, size_t bytes) {
    const Result result = link_->run(fmt::format("FETCH {} FROM tenon", rows_to_fetch_), Parameters(), true);
    const int rows = pq_.PQntuples(result.get());
    for (int row = 0; row < rows; ++row) {
      begin_row(block, types_.size());
      for (int column = 0; column < std::ssize(types_); ++column) {
        const size_t size = pq_.PQgetlength(result.get(), row, column);
        pq_.PQgetisnull(result.get(), row, column) ? add_null_cell(block)
                                                   : add_cell(block, {pq_.PQgetvalue(result.get(), row, column), size});
      }
    }
    if (static_cast<size_t>(rows) < rows_to_fetch_) {
      link_->run("CLOSE tenon");
      has_ended_ = true;
    } else {
      rows_to_fetch_ = std::clamp<size_t>(rows_to_fetch_ * bytes / block.size(), 1, rows_to_fetch_ * 8);
    }
    return rows;
  }

  const Client& pq_ = client();
  std::unique_ptr<Link> link_;
  std::unique_ptr<Link>& give_back_;
  const bool copies_;
  std::vector<const WireType*> types_;
  size_t rows_to_fetch_ = 8;
  bool awaits_header_ = true;
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<RowStream> open_stream(std::unique_ptr<Link> link, const Statement& query,
                                       std::unique_ptr<Link>& give_back) {
  return std::make_unique<PostgresStream>(std::move(link), query, give_back);
}

}  // namespace tenon::connect::postgres
