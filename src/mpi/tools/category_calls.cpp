// The calls on categories.
#include "mpi/tools/category.hpp"
#include "mpi/tools/control_variables.hpp"
#include "mpi/tools/event_types.hpp"
#include "mpi/tools/performance_variables.hpp"
#include "mpi/tools/tool_call.hpp"

namespace isomer::mpi::tools {
namespace {

struct CategoryFacts {
  std::string_view name;
  std::string_view description;
};

/// In the order of `Category`.
const std::vector<CategoryFacts>& categories() {
  static const auto* const list = new std::vector<CategoryFacts>{
      {"isomer", "All of Isomer's variables and events."},
      {"settings", "The settings, which the environment's variables of the same names also give."},
      {"operations", "What this process has asked for, by kind."},
      {"paths", "The ways that this process's data has taken."},
      {"waiting", "Waits, and tests that found nothing."},
      {"files", "Reads and writes of MPI-IO."},
      {"messages", "The queues and lanes of tagged messages."},
  };
  return *list;
}

Category category_at(int index) {
  row_at(categories(), index);
  return static_cast<Category>(index);
}

template <class Row>
std::vector<int> members_among(const std::vector<Row>& rows, int category_index) {
  const Category category = category_at(category_index);
  std::vector<int> members;
  for (int index = 0; index < count_of(rows); ++index) {
    if (row_at(rows, index).category == category) members.push_back(index);
  }
  return members;
}

std::vector<int> subcategories(int category_index) {
  if (category_at(category_index) != Category::all) return {};
  std::vector<int> members;
  for (int index = 1; index < count_of(categories()); ++index) members.push_back(index);
  return members;
}

void give_members(const std::vector<int>& members, int room, int* indices) {
  if (room < 0) refuse(MPI_T_ERR_INVALID);
  const int count = std::min(room, count_of(members));
  if (count != 0) std::copy_n(members.begin(), count, not_null(indices));
}

}  // namespace

ISOMER_MPI_T_CALL(category_get_num, (int* count), { *not_null(count) = count_of(categories()); })

ISOMER_MPI_T_CALL(category_get_index, (const char* name, int* index),
                  { *not_null(index) = index_named(categories(), name); })

ISOMER_MPI_T_CALL(category_get_info,
                  (int index, char* name, int* name_length, char* description,
                   int* description_length, int* control_count, int* performance_count,
                   int* category_count),
                  {
                    const CategoryFacts& category = row_at(categories(), index);
                    give_string(category.name, name, name_length);
                    give_string(category.description, description, description_length);
                    give(control_count, count_of(members_among(control_variables(), index)));
                    give(performance_count,
                         count_of(members_among(performance_variables(), index)));
                    give(category_count, count_of(subcategories(index)));
                  })

ISOMER_MPI_T_CALL(category_get_num_events, (int index, int* count),
                  { *not_null(count) = count_of(members_among(event_types(), index)); })

ISOMER_MPI_T_CALL(category_get_cvars, (int index, int room, int* indices),
                  { give_members(members_among(control_variables(), index), room, indices); })

ISOMER_MPI_T_CALL(category_get_pvars, (int index, int room, int* indices),
                  { give_members(members_among(performance_variables(), index), room, indices); })

ISOMER_MPI_T_CALL(category_get_events, (int index, int room, int* indices),
                  { give_members(members_among(event_types(), index), room, indices); })

ISOMER_MPI_T_CALL(category_get_categories, (int index, int room, int* indices),
                  { give_members(subcategories(index), room, indices); })

// Nothing is ever added.
ISOMER_MPI_T_CALL(category_changed, (int* update_number), { *not_null(update_number) = 0; })

}  // namespace isomer::mpi::tools
