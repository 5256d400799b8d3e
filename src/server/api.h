#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/fault.h"

namespace tenon::server {

struct Designer;

struct Reply {
  int status;
  std::string json;
};

/// The requests of web/src/protocol, for one folder. For one thread at a time.
class Api {
 public:
  Api(const std::filesystem::path& folder, bool is_sample);
  ~Api();

  Reply answer(const std::string& name, const std::string& body);
  /// Ends any run, and gives the files in which unsaved edits were kept.
  std::vector<std::filesystem::path> close();

 private:
  std::unique_ptr<Designer> designer_;
};

std::string spell_refusal(const Failure& failure);

}  // namespace tenon::server
