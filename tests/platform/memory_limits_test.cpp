#include "platform/memory_limits.hpp"

#include <gmock/gmock.h>

#include "support/folders.hpp"
#include "util/bytes.hpp"

namespace isomer {
namespace {

class MemoryLimits : public testing::Test {
 protected:
  MemoryLimits() {
    write("proc/meminfo",
          "MemTotal: 9000 kB\nMemAvailable: 5000 kB\nSwapFree: 3 kB\nShmem: 7 kB\nHugePages_Total: "
          "0\nCommitLimit: 600 kB\nCommitted_AS: 100 kB\n");
  }

  void write(const std::string& file, std::string_view text) const {
    create_directories((root_.path() / file).parent_path());
    testing_support::write_file(root_.path() / file, text);
  }

  std::vector<MemoryLimit> limits() const { return memory_limits(root_.path()); }

 private:
  testing_support::ScratchFolder root_;
};

TEST_F(MemoryLimits, TheMachineHasWhatIsNotInUseAndItsSwap) {
  ASSERT_EQ(limits().size(), 1U);
  EXPECT_EQ(limits()[0].read().free, limits()[0].total - 4000 * kibibyte + 3 * kibibyte);
  EXPECT_EQ(limits()[0].read().shared, 7 * kibibyte);
}

TEST_F(MemoryLimits, StrictAccountingIsOne) {
  write("proc/sys/vm/overcommit_memory", "2\n");
  write("proc/sys/vm/user_reserve_kbytes", "30\n");
  ASSERT_EQ(limits().size(), 2U);
  EXPECT_EQ(limits()[1].read().free, 470 * kibibyte);
}

TEST_F(MemoryLimits, ACgroupAboveOursCountsAndItsCacheIsFree) {
  write("proc/self/cgroup", "0::/job/task\n");
  write("proc/self/mountinfo",
        "20 1 0:5 / /proc rw - proc proc rw\n30 1 0:26 / /groups rw shared:4 - cgroup2 none rw\n");
  write("groups/job/task/memory.max", "max\n");
  write("groups/job/memory.max", "1000\n");
  write("groups/job/memory.current", "700\n");
  write("groups/job/memory.swap.max", "5\n");
  write("groups/job/memory.stat", "shmem 40\ninactive_file 200\nactive_file 100\n");
  ASSERT_EQ(limits().size(), 2U);
  EXPECT_THAT(limits()[1].name, testing::EndsWith("/groups/job"));
  EXPECT_EQ(limits()[1].read().free, 605U);
  EXPECT_EQ(limits()[1].read().shared, 40U);
}

TEST_F(MemoryLimits, TheFirstVersionOfCgroupsCountsInAContainer) {
  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/abc\n0::/\n");
  write("proc/self/mountinfo",
        "30 1 0:26 / /groups/cpu rw - cgroup cgroup rw,cpu\n31 1 0:27 /docker/abc /groups/memory "
        "rw - cgroup cgroup rw,memory\n");
  write("groups/memory/memory.limit_in_bytes", "1000\n");
  write("groups/memory/memory.memsw.limit_in_bytes", "1000\n");
  write("groups/memory/memory.usage_in_bytes", "700\n");
  write("groups/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 200\n");
  ASSERT_EQ(limits().size(), 2U);
  EXPECT_EQ(limits()[1].read().free, 500U);
}

}  // namespace
}  // namespace isomer
