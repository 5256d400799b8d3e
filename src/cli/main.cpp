#include <string>
#include <vector>

#include "cli/dispatch.h"

int main(int count, char** words) {
  return static_cast<int>(tenon::cli::dispatch(std::vector<std::string>(words + 1, words + count)));
}
