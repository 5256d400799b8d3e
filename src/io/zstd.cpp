#include <zstd.h>

#include "io/packing.h"

namespace tenon::io {
namespace {

class ZstdUnpacker final : public Codec {
 public:
  Step step(std::string_view& from, char* into, size_t capacity, bool /*last*/) override {
    ZSTD_inBuffer in{from.data(), from.size(), 0};
    ZSTD_outBuffer out{into, capacity, 0};
    const size_t outcome = ZSTD_decompressStream(context_.get(), &out, &in);
    if (ZSTD_isError(outcome)) return {.error = ZSTD_getErrorName(outcome)};
    from.remove_prefix(in.pos);
    return {.written = out.pos, .member_ended = outcome == 0};
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class ZstdPacker final : public Codec {
 public:
  ZstdPacker() { ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1); }

  Step step(std::string_view& from, char* into, size_t capacity, bool last) override {
    ZSTD_inBuffer in{from.data(), from.size(), 0};
    ZSTD_outBuffer out{into, capacity, 0};
    const size_t outcome = ZSTD_compressStream2(context_.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(outcome)) return {.error = ZSTD_getErrorName(outcome)};
    from.remove_prefix(in.pos);
    return {.written = out.pos, .member_ended = last && outcome == 0};
  }

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

}  // namespace

constinit const Packing zstd_packing = {
    .extension = ".zst",
    .name = "Zstandard",
    .make_unpacker = []() -> std::unique_ptr<Codec> { return std::make_unique<ZstdUnpacker>(); },
    .make_packer = []() -> std::unique_ptr<Codec> { return std::make_unique<ZstdPacker>(); },
};

}  // namespace tenon::io
