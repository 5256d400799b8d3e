#include "input.h"

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  tenon::fuzz::test_one({data, size});
  return 0;
}
