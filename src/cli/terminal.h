#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/fault.h"

/// Data goes to standard output, and all else to standard error.
namespace tenon::cli {

/// Throws a `Failure` if the text cannot be written.
void print_data(std::string_view text);
/// Adds the line end, and escapes what could steer a terminal.
void print_message(std::string_view text);
void print_diagnostics(std::span<const Diagnostic> diagnostics);
void print_failure(const Failure& failure);

/// Whether the descriptor is a terminal that can move its cursor.
bool is_terminal(int descriptor);
/// True on a terminal, unless NO_COLOR is set.
bool wants_color(int descriptor);
/// In columns; 0 if the descriptor is no terminal.
size_t terminal_width(int descriptor);

/// The text with its control characters escaped, but for line ends and tabs.
std::string printable(std::string_view text);

}  // namespace tenon::cli
