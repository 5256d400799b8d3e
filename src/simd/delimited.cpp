#include "simd/delimited.h"

#include <bit>

#include "simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/delimited.cpp"
#include <hwy/foreach_target.h>

#include "simd/word-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tenon::simd::HWY_NAMESPACE {

DelimitedSummary ScanDelimited(std::string_view text, Delimiters delimiters, DelimitedMasks masks) {
  const Words words(text, 'a');
  const char quote = delimiters.quote.value_or(0);
  const uint64_t quoting = delimiters.quote ? ~uint64_t{0} : 0;
  size_t line_ends = 0;
  uint64_t all_quotes = 0;
  uint64_t was_inside = 0;  // All ones or all zeros. The other carries are one bit.
  uint64_t may_open = 1;
  uint64_t after_return = 0;
  uint64_t after_closer = 0;
  for (size_t word = 0; word < words.size(); ++word) {
    const uint8_t* bytes = words[word];
    const uint64_t returns = match_word(bytes, '\r');
    const uint64_t feeds = match_word(bytes, '\n');
    const uint64_t separators = match_word(bytes, delimiters.separator);
    const uint64_t breaks = separators | returns | feeds;
    uint64_t quotes = match_word(bytes, quote) & quoting;

    // By parity, a quote opens wherever none is open. One that follows neither a break nor a closing quote is text
    // instead, which changes the parity of all after it.
    uint64_t inside = running_parity(quotes) ^ was_inside;
    while (const uint64_t strays = quotes & inside & ~((breaks | quotes) << 1 | may_open)) [[unlikely]] {
        quotes ^= strays & -strays;
        inside ^= strays | -strays;
      }

    const uint64_t lines = returns | (feeds & ~(returns << 1 | after_return));
    const uint64_t closers = quotes & ~inside;
    masks.cell_ends[word] = (separators | lines) & ~inside;
    masks.record_ends[word] = lines & ~inside;
    masks.after_quotes[word] = (closers << 1 | after_closer) & ~breaks;
    line_ends += std::popcount(lines);
    all_quotes |= quotes;
    was_inside = static_cast<int64_t>(inside) >> 63;
    may_open = (breaks | quotes) >> 63;
    after_return = returns >> 63;
    after_closer = closers >> 63;
  }
  if (text.size() % 64) masks.after_quotes[words.size() - 1] &= (uint64_t{1} << text.size() % 64) - 1;
  return {.line_ends = line_ends, .has_quotes = all_quotes != 0, .ends_in_quotes = was_inside != 0};
}

}  // namespace tenon::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::simd {

DelimitedSummary scan_delimited(std::string_view text, Delimiters delimiters, DelimitedMasks masks) {
  return TENON_DISPATCH(ScanDelimited)(text, delimiters, masks);
}

}  // namespace tenon::simd
#endif
