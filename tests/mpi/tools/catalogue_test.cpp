// Listing variables and categories, and the conventions of all calls.
#include <set>

#include "mpi/tools/tool.hpp"
#include "mpi/world.hpp"
#include "settings/catalogue.hpp"

namespace mpi_test {
namespace {

using ToolCatalogue = Tool;
using testing::ElementsAre;

int control_index(const char* name) {
  int index = -1;
  EXPECT_EQ(MPI_T_cvar_get_index(name, &index), MPI_SUCCESS) << name;
  return index;
}

MPI_T_cvar_handle control_handle(const char* name) {
  MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
  int count = 0;
  EXPECT_EQ(MPI_T_cvar_handle_alloc(control_index(name), nullptr, &handle, &count), MPI_SUCCESS);
  return handle;
}

TEST_F(ToolCatalogue, CountsItsUsersAndForgetsHandlesWithTheLast) {
  int number = 0;
  MPI_T_cvar_handle handle = control_handle("ISOMER_LANES");
  EXPECT_EQ(MPI_T_init_thread(MPI_THREAD_SINGLE, &number), MPI_SUCCESS);
  EXPECT_EQ(MPI_T_finalize(), MPI_SUCCESS);
  EXPECT_EQ(MPI_T_cvar_read(handle, &number), MPI_SUCCESS);
  EXPECT_EQ(MPI_T_finalize(), MPI_SUCCESS);
  EXPECT_EQ(MPI_T_cvar_read(handle, &number), MPI_T_ERR_NOT_INITIALIZED);
  EXPECT_EQ(MPI_T_finalize(), MPI_T_ERR_NOT_INITIALIZED);
  EXPECT_EQ(MPI_T_init_thread(3, &number), MPI_T_ERR_INVALID);
  EXPECT_EQ(MPI_T_init_thread(MPI_THREAD_SINGLE, &number), MPI_SUCCESS);
  EXPECT_EQ(MPI_T_cvar_read(handle, &number), MPI_T_ERR_INVALID_HANDLE);
}

TEST_F(ToolCatalogue, ReturnsStringsByTheStandardsConvention) {
  const int index = control_index("ISOMER_LANES");
  const auto name_into = [&](int room) {
    std::string buffer(14, '.');
    EXPECT_EQ(MPI_T_cvar_get_info(index, buffer.data(), &room, nullptr, nullptr, nullptr, nullptr,
                                  nullptr, nullptr, nullptr),
              MPI_SUCCESS);
    EXPECT_EQ(room, 13);
    std::ranges::replace(buffer, '\0', '0');
    return buffer;
  };
  EXPECT_EQ(name_into(0), "..............");
  EXPECT_EQ(name_into(1), "0.............");
  EXPECT_EQ(name_into(12), "ISOMER_LANE0..");
  EXPECT_EQ(name_into(14), "ISOMER_LANES0.");
  int length = 99;
  MPI_T_category_get_info(0, nullptr, &length, nullptr, nullptr, nullptr, nullptr, nullptr);
  EXPECT_EQ(length, sizeof "isomer");
}

TEST_F(ToolCatalogue, EverySettingIsAControlVariableThatCanBeRead) {
  const auto settings = isomer::list_settings();
  int number = 0;
  MPI_T_cvar_get_num(&number);
  EXPECT_EQ(number, settings.size());
  for (const isomer::SettingFacts& setting : settings) {
    MPI_T_cvar_handle handle = control_handle(std::string(setting.name).c_str());
    std::vector<char> value(4096);
    EXPECT_EQ(MPI_T_cvar_read(handle, value.data()), MPI_SUCCESS) << setting.name;
    EXPECT_EQ(MPI_T_cvar_write(handle, value.data()), MPI_T_ERR_CVAR_SET_NEVER) << setting.name;
    EXPECT_EQ(MPI_T_cvar_handle_free(&handle), MPI_SUCCESS);
    EXPECT_EQ(handle, MPI_T_CVAR_HANDLE_NULL);
  }
  MPI_Count budget = 0;
  MPI_T_cvar_read(control_handle("ISOMER_UNEXPECTED_BUDGET"), &budget);
  EXPECT_EQ(budget, 4096);
}

TEST_F(ToolCatalogue, ASettingWithChoicesHasAnEnumeration) {
  const auto choices_of = [](const char* name) {
    MPI_Datatype datatype = MPI_DATATYPE_NULL;
    MPI_T_enum enumeration = MPI_T_ENUM_NULL;
    int scope = 0;
    MPI_T_cvar_get_info(control_index(name), nullptr, nullptr, nullptr, &datatype, &enumeration,
                        nullptr, nullptr, nullptr, &scope);
    EXPECT_EQ(datatype, MPI_INT);
    EXPECT_EQ(scope, MPI_T_SCOPE_READONLY);  // MPI started first
    EXPECT_EQ(MPI_T_enum_get_item(enumeration, 99, &scope, nullptr, nullptr),
              MPI_T_ERR_INVALID_INDEX);
    return items_of(enumeration);
  };
  EXPECT_THAT(choices_of("ISOMER_COUNTING"), ElementsAre("auto", "on", "off"));
  EXPECT_THAT(choices_of("SHMEM_DEBUG"), ElementsAre("off", "on"));
  EXPECT_THAT(choices_of("ISOMER_POLLING"), testing::IsSupersetOf({"unset", "fair", "cached"}));
  int counting = 0;
  MPI_T_cvar_read(control_handle("ISOMER_COUNTING"), &counting);
  EXPECT_EQ(counting, 1);
}

TEST_F(ToolCatalogue, EverythingIsInExactlyOneCategory) {
  int categories = 0;
  MPI_T_category_get_num(&categories);
  const auto expect_each_once = [&](auto* get_members, auto* get_total, int first) {
    std::multiset<int> members;
    for (int category = 0; category < categories; ++category) {
      std::vector<int> indices(200, -1);
      EXPECT_EQ(get_members(category, 200, indices.data()), MPI_SUCCESS);
      members.insert(indices.begin(), std::ranges::find(indices, -1));
    }
    int total = 0;
    get_total(&total);
    EXPECT_EQ(members.size(), total - first);
    for (int index = first; index < total; ++index) EXPECT_EQ(members.count(index), 1);
  };
  expect_each_once(MPI_T_category_get_cvars, MPI_T_cvar_get_num, 0);
  expect_each_once(MPI_T_category_get_pvars, MPI_T_pvar_get_num, 0);
  expect_each_once(MPI_T_category_get_events, MPI_T_event_get_num, 0);
  expect_each_once(MPI_T_category_get_categories, MPI_T_category_get_num, 1);
}

TEST_F(ToolCatalogue, ACategoryTellsItsSizeAndHeedsTheRoomGiven) {
  int index = -1;
  std::array counts{-1, -1, -1, -1, -1};
  EXPECT_EQ(MPI_T_category_get_index("messages", &index), MPI_SUCCESS);
  MPI_T_category_get_info(index, nullptr, nullptr, nullptr, nullptr, &counts[0], &counts[1],
                          &counts[2]);
  MPI_T_category_get_num_events(index, &counts[3]);
  MPI_T_category_changed(&counts[4]);
  EXPECT_THAT(counts, ElementsAre(0, 5, 0, 4, 0));
  std::array events{-1, -1, -1};
  MPI_T_category_get_events(index, 2, events.data());
  EXPECT_THAT(events, ElementsAre(0, 1, -1));
}

TEST_F(ToolCatalogue, RefusesBadIndicesNamesAndHandles) {
  int number = 0;
  EXPECT_EQ(MPI_T_cvar_get_num(nullptr), MPI_T_ERR_INVALID);
  EXPECT_EQ(MPI_T_cvar_get_index("ISOMER_LANE", &number), MPI_T_ERR_INVALID_NAME);
  EXPECT_EQ(MPI_T_pvar_get_index("wait_time", MPI_T_PVAR_CLASS_COUNTER, &number),
            MPI_T_ERR_INVALID_NAME);
  EXPECT_EQ(MPI_T_category_get_num_events(-1, &number), MPI_T_ERR_INVALID_INDEX);
  EXPECT_EQ(MPI_T_category_get_cvars(1000, 1, &number), MPI_T_ERR_INVALID_INDEX);
  EXPECT_EQ(MPI_T_enum_get_info(MPI_T_ENUM_NULL, &number, nullptr, nullptr),
            MPI_T_ERR_INVALID_HANDLE);
  MPI_T_cvar_handle handle = control_handle("ISOMER_LANES");
  MPI_T_cvar_handle stale = handle;
  MPI_T_cvar_handle_free(&handle);
  control_handle("ISOMER_LANES");
  EXPECT_EQ(MPI_T_cvar_read(stale, &number), MPI_T_ERR_INVALID_HANDLE);
  EXPECT_EQ(MPI_T_cvar_handle_free(&stale), MPI_T_ERR_INVALID_HANDLE);
  EXPECT_THAT(string_of(MPI_T_ERR_INVALID_HANDLE),
              testing::StartsWith("MPI_T_ERR_INVALID_HANDLE: "));
}

}  // namespace
}  // namespace mpi_test
