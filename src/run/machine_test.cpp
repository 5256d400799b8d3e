#include "run/machine.h"

#include <gtest/gtest.h>
#include <unistd.h>
#include <fstream>
#include <map>

namespace tenon::run {
namespace {

namespace fs = std::filesystem;

class Machine : public testing::Test {
 protected:
  void write(const std::map<std::string, std::string>& files) const {
    for (const auto& [name, text] : files) {
      fs::create_directories((root / name).parent_path());
      std::ofstream(root / name) << text;
    }
  }
  void TearDown() override { fs::remove_all(root); }

  const fs::path root = fs::temp_directory_path() / ("tenon-machine-" + std::to_string(::getpid()));
};

TEST_F(Machine, TakesTheTightestAncestorInVersion2) {
  write({{"proc/self/cgroup", "0::/jobs/nightly\n"},
         {"sys/fs/cgroup/jobs/memory.max", "50000000\n"},
         {"sys/fs/cgroup/jobs/cpu.max", "50000 100000\n"},
         {"sys/fs/cgroup/jobs/nightly/memory.max", "max\n"},
         {"sys/fs/cgroup/jobs/nightly/cpu.max", "max 100000\n"}});
  EXPECT_EQ(usable_memory(root), 50000000);
  EXPECT_EQ(usable_cores(root), 1);
}

TEST_F(Machine, ReadsVersion1AsAContainerMountsIt) {
  write({{"proc/self/cgroup", "5:memory:/docker/a1\n3:cpu,cpuacct:/docker/a1\n2:cpuset:/\n"},
         {"sys/fs/cgroup/memory/memory.limit_in_bytes", "60000000\n"},
         {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n"},
         {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(usable_memory(root), 60000000);
  EXPECT_EQ(usable_cores(root), 1);
}

}  // namespace
}  // namespace tenon::run
