#include "mpi/communicators/family.hpp"

namespace communicators_test {
namespace {

class InfoObjects : public Family {
 protected:
  InfoObjects() { MPI_Info_create(&info); }
  ~InfoObjects() override { MPI_Info_free(&info); }

  static std::string value_in(MPI_Info where, const char* key) {
    char value[MPI_MAX_INFO_VAL] = "absent";
    int length = sizeof value;
    int found = 0;
    MPI_Info_get_string(where, key, &length, value, &found);
    return value;
  }

  static std::string hint_of(MPI_Comm comm, const char* key) {
    MPI_Info used = MPI_INFO_NULL;
    MPI_Comm_get_info(comm, &used);
    std::string value = value_in(used, key);
    MPI_Info_free(&used);
    return value;
  }

  MPI_Info info = MPI_INFO_NULL;
};

TEST_F(InfoObjects, KeysKeepTheirOrderAndADuplicateIsIndependent) {
  MPI_Info_set(info, "z", "old");
  MPI_Info_set(info, "a", "");
  MPI_Info_set(info, "z", "new");
  MPI_Info copy = MPI_INFO_NULL;
  MPI_Info_dup(info, &copy);
  MPI_Info_delete(info, "z");
  EXPECT_EQ(value_in(info, "z"), "absent");
  EXPECT_EQ(value_in(copy, "z"), "new");
  char key[MPI_MAX_INFO_KEY];
  MPI_Info_get_nthkey(copy, 1, key);
  EXPECT_STREQ(key, "a");
  EXPECT_TRUE(fails(MPI_Info_get_nthkey(copy, 2, key), MPI_ERR_ARG, "has 2 keys"));
  MPI_Info_free(&copy);
}

TEST_F(InfoObjects, ValuesAreCutToTheRoomGiven) {
  MPI_Info_set(info, "key", "abcdef");
  char value[8] = "";
  int length = 0;
  int found = 0;
  MPI_Info_get_string(info, "key", &length, nullptr, &found);
  EXPECT_EQ(length, 7);
  length = 3;
  MPI_Info_get_string(info, "key", &length, value, &found);
  EXPECT_STREQ(value, "ab");
  MPI_Info_get(info, "key", 3, value, &found);
  EXPECT_STREQ(value, "abc");
  MPI_Info_get_valuelen(info, "key", &length, &found);
  EXPECT_EQ(length, 6);
}

TEST_F(InfoObjects, ACommunicatorKeepsKnownHintsAndDoesNotPassThemOn) {
  const char* const key = "mpi_assert_no_any_tag";
  MPI_Info_set(info, key, "true");
  MPI_Info_set(info, "unheard_of", "true");
  MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &made);
  EXPECT_EQ(hint_of(made, key), "true");
  EXPECT_EQ(hint_of(made, "unheard_of"), "absent");
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(made, &copy);
  EXPECT_EQ(hint_of(copy, key), "false");
  MPI_Comm_set_info(copy, info);
  EXPECT_EQ(hint_of(copy, key), "true");
  MPI_Comm_free(&copy);
}

TEST_F(InfoObjects, AllSwitchesAreReadAlikeAndABadValueIsIgnored) {
  const char* const key = "mpi_assert_no_any_tag";
  MPI_Comm_dup(MPI_COMM_WORLD, &made);
  for (const auto& [given, reported] :
       {std::pair(" True ", "true"), {"perhaps", "true"}, {"false", "false"}, {"", "false"}}) {
    MPI_Info_set(info, key, given);
    MPI_Comm_set_info(made, info);
    EXPECT_EQ(hint_of(made, key), reported) << given;
  }
}

TEST_F(InfoObjects, AGuidedSplitAgreesWithTheHardwareInfo) {
  MPI_Info hardware = MPI_INFO_NULL;
  ASSERT_TRUE(succeeds(MPI_Get_hw_resource_info(&hardware)));
  EXPECT_EQ(value_in(hardware, "hwloc://Machine"), "true");
  for (const char* const resource : {"hwloc://Machine", "hwloc://Core", "hwloc://PU", "teapot"}) {
    MPI_Info_set(info, "mpi_hw_resource_type", resource);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_HW_GUIDED, 0, info, &made);
    EXPECT_EQ(made != MPI_COMM_NULL, value_in(hardware, resource) == "true") << resource;
    if (made != MPI_COMM_NULL) MPI_Comm_free(&made);
  }
  MPI_Info_free(&hardware);
}

TEST_F(InfoObjects, RefuseBadInput) {
  const std::string endless(MPI_MAX_INFO_VAL + 1, 'x');
  EXPECT_TRUE(fails(MPI_Info_set(info, "", "v"), MPI_ERR_INFO_KEY, "0 characters"));
  EXPECT_TRUE(fails(MPI_Info_set(info, endless.c_str(), "v"), MPI_ERR_INFO_KEY, "1025"));
  EXPECT_TRUE(fails(MPI_Info_set(info, "k", endless.c_str()), MPI_ERR_INFO_VALUE, "1025"));
  EXPECT_TRUE(fails(MPI_Info_delete(info, "k"), MPI_ERR_INFO_NOKEY, "\"k\""));
  EXPECT_TRUE(fails(MPI_Info_set(MPI_INFO_NULL, "k", "v"), MPI_ERR_INFO, "MPI_INFO_NULL"));
  EXPECT_TRUE(fails(MPI_Info_set(MPI_INFO_ENV, "k", "v"), MPI_ERR_INFO, "MPI_INFO_ENV"));
}

}  // namespace
}  // namespace communicators_test
