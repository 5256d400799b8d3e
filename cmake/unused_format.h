#pragma once

#include <format>

// <filesystem> and <chrono> bring in std::format, which Tenon does not call, and every source would then spend half a
// second instantiating it. The library makes these same declarations, but only up to C++20.
#if _GLIBCXX_RELEASE == 16
extern template std::format_context::iterator std::__format::__do_vformat_to<char, 1>(std::format_context::iterator,
                                                                                      std::string_view,
                                                                                      std::format_context&);
extern template std::wformat_context::iterator std::__format::__do_vformat_to<wchar_t, 1>(
    std::wformat_context::iterator, std::wstring_view, std::wformat_context&);
#endif
