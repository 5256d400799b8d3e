#include "run/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#include <algorithm>
#include <chrono>
#include <fstream>
#include <string>
#include <vector>

namespace tenon::run {
namespace {

namespace fs = std::filesystem;

/// The folders of the process's cgroups and of their ancestors: in version 2, and in version 1 for the controller.
std::vector<fs::path> cgroup_folders(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> folders;
  std::ifstream lines(root / "proc/self/cgroup");
  std::string number, controllers, group;
  while (std::getline(lines, number, ':') && std::getline(lines, controllers, ':') && std::getline(lines, group)) {
    if (!controllers.empty() && !(',' + controllers + ',').contains(',' + controller + ',')) continue;
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& name : fs::path(group).relative_path()) folders.push_back(folders.back() / name);
  }
  return folders;
}

/// The numbers at the start of a file. "max" and -1, which mean no limit, give none.
std::vector<uint64_t> read_limits(const fs::path& path) {
  std::vector<uint64_t> numbers;
  std::ifstream file(path);
  for (int64_t number = 0; file >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

}  // namespace

uint64_t usable_memory(const fs::path& root) {
  auto bytes = static_cast<uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; ::getrlimit(resource, &limit) == 0) bytes = std::min<uint64_t>(bytes, limit.rlim_cur);
  }
  for (const fs::path& folder : cgroup_folders(root, "memory"))
    for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"})
      for (const uint64_t limit : read_limits(folder / name)) bytes = std::min(bytes, limit);
  return bytes;
}

size_t usable_cores(const fs::path& root) {
  cpu_set_t allowed;
  size_t cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
  for (const fs::path& folder : cgroup_folders(root, "cpu")) {
    std::vector<uint64_t> quota_and_period;
    for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"})
      for (const uint64_t number : read_limits(folder / name)) quota_and_period.push_back(number);
    if (quota_and_period.size() == 2) cores = std::min(cores, (quota_and_period[0] - 1) / quota_and_period[1] + 1);
  }
  return cores;
}

int64_t microseconds_since_epoch() {
  using namespace std::chrono;
  return duration_cast<microseconds>(system_clock::now().time_since_epoch()).count();
}

}  // namespace tenon::run
