#pragma once

#include <cstddef>

namespace tenon {

/// Memory aligned for any type. Large sizes come straight from the system, so that freeing them lowers the
/// process's resident size.
char* allocate_pages(size_t bytes);
void free_pages(char* start, size_t bytes);

}  // namespace tenon
