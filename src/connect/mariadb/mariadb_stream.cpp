#include "connect/database/column_types.h"
#include "connect/database/tagged_stream.h"
#include "connect/mariadb/mariadb_link.h"

namespace tenon::connect::mariadb {
namespace {

enum_field_types fetched_as(const MYSQL_FIELD& field) {
  switch (field.type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
      return MYSQL_TYPE_LONGLONG;
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
      return field.type;
    default:
      return MYSQL_TYPE_STRING;
  }
}

class MariadbStream final : public TaggedStream {
 public:
  MariadbStream(std::unique_ptr<Link> link, const Statement& query, std::unique_ptr<Link>& give_back)
      : link_(std::move(link)), give_back_(give_back), statement_(link_->execute(query)) {
    const std::span<const MYSQL_FIELD> fields = fields_of(statement_.get());
    slots_.resize(fields.size());
    for (const MYSQL_FIELD& field : fields) {
      Slot& slot = slots_[binds_.size()];
      MYSQL_BIND& bind = binds_.emplace_back();
      slot.is_bits = field.type == MYSQL_TYPE_BIT;
      bind.buffer_type = fetched_as(field);
      bind.is_unsigned = static_cast<my_bool>((field.flags & UNSIGNED_FLAG) != 0);
      bind.buffer = slot.bytes.data();
      bind.buffer_length = slot.bytes.size();
      bind.length = &slot.length;
      bind.is_null = &slot.is_null;
    }
    if (maria_.mysql_stmt_bind_result(statement_.get(), binds_.data())) throw link_->failure(statement_.get());
  }

  ~MariadbStream() override {
    // Closing the statement would read all the rows that are left.
    if (!has_ended_) maria_.mariadb_cancel(link_->handle());
    statement_.reset();
    if (has_ended_ && !give_back_) give_back_ = std::move(link_);
  }

  size_t fetch(Buffer& block, size_t bytes) override {
    size_t rows = 0;
    for (; !has_ended_ && block.size() < bytes; ++rows) {
      const int result = maria_.mysql_stmt_fetch(statement_.get());
      if (result == 1) throw link_->failure(statement_.get());
      has_ended_ = result == MYSQL_NO_DATA;
      if (has_ended_) break;
      begin_row(block, slots_.size());
      for (unsigned column = 0; column < slots_.size(); ++column) add_value(block, column);
    }
    return rows;
  }

 private:
  struct Slot {
    alignas(8) std::array<char, 512> bytes;
    unsigned long length;
    my_bool is_null;
    bool is_bits;

    template <class T>
    T number() const {
      T value;
      std::memcpy(&value, bytes.data(), sizeof value);
      return value;
    }
  };

  static void add_unsigned(Buffer& block, uint64_t value) {
    value > INT64_MAX ? add_text(block, std::to_string(value)) : add_int(block, static_cast<int64_t>(value));
  }

  void add_value(Buffer& block, unsigned column) const {
    const Slot& slot = slots_[column];
    const MYSQL_BIND& bind = binds_[column];
    if (slot.is_null) return add_null_cell(block);
    if (bind.buffer_type == MYSQL_TYPE_DOUBLE) return add_float(block, slot.number<double>());
    if (bind.buffer_type == MYSQL_TYPE_FLOAT) return add_float(block, widen_float(slot.number<float>()));
    if (bind.buffer_type == MYSQL_TYPE_LONGLONG) {
      return bind.is_unsigned ? add_unsigned(block, slot.number<uint64_t>()) : add_int(block, slot.number<int64_t>());
    }
    if (slot.is_bits && slot.length >= 1 && slot.length <= 8)
      return add_unsigned(block, std::byteswap(slot.number<uint64_t>()) >> (64 - 8 * slot.length));
    if (slot.length <= slot.bytes.size()) return add_text(block, {slot.bytes.data(), slot.length});
    MYSQL_BIND whole{};
    whole.buffer_type = MYSQL_TYPE_STRING;
    whole.buffer = add(block, Tag::Text, slot.length);
    whole.buffer_length = slot.length;
    if (maria_.mysql_stmt_fetch_column(statement_.get(), &whole, column, 0)) throw link_->failure(statement_.get());
  }

  const Client& maria_ = client();
  std::unique_ptr<Link> link_;
  std::unique_ptr<Link>& give_back_;
  Prepared statement_;
  std::vector<Slot> slots_;
  std::vector<MYSQL_BIND> binds_;
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<RowStream> open_stream(std::unique_ptr<Link> link, const Statement& query,
                                       std::unique_ptr<Link>& give_back) {
  return std::make_unique<MariadbStream>(std::move(link), query, give_back);
}

}  // namespace tenon::connect::mariadb
