// The settings as control variables. A value passes through the text that would be typed for it,
// so the table of settings stays the only judge of what is valid.
#pragma once

#include <mpi.h>

#include <string>
#include <string_view>
#include <vector>

#include "mpi/tools/category.hpp"
#include "settings/catalogue.hpp"

namespace isomer::mpi::tools {

struct ControlVariable {
  static constexpr Category category = Category::settings;

  MPI_Datatype datatype() const noexcept;

  /// How many elements a value needs.
  int count() const;

  /// `count` is the one that the caller was given.
  void read(void* buffer, int count) const;
  void write(const void* buffer, int count) const;

  std::size_t row;  // in the table of settings
  std::string_view name;
  std::string description;
  SettingType type;
  int scope;
  std::vector<std::string_view> items;  // of a `SettingType::named`
  MPI_T_enum enumeration;
};

/// The first call fixes the scopes: all are read-only if the runtime has started by then.
const std::vector<ControlVariable>& control_variables();

/// Frees every handle, when the interface is finalized.
void forget_control_handles() noexcept;

}  // namespace isomer::mpi::tools
