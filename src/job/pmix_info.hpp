// Lists of PMIx attributes, for the library and the launcher.
#pragma once

#include <pmix.h>

#include <string_view>
#include <vector>

#include "util/bytes.hpp"
#include "util/error.hpp"

namespace isomer::job::pmix {

inline void check(pmix_status_t status, std::string_view attempt) {
  if (status != PMIX_SUCCESS && status != PMIX_OPERATION_SUCCEEDED) {
    fail("cannot {}: PMIx reports {}", attempt, PMIx_Error_string(status));
  }
}

inline pmix_byte_object_t byte_object(ConstBytes bytes) {
  return {const_cast<char*>(reinterpret_cast<const char*>(bytes.data())), bytes.size()};
}

inline ConstBytes bytes_in(const pmix_value_t& value) {
  if (value.type != PMIX_BYTE_OBJECT) return {};
  return bytes_at(value.data.bo.bytes, value.data.bo.size);
}

/// Holds a copy of each value.
class InfoList {
 public:
  InfoList() = default;
  InfoList(const InfoList&) = delete;
  InfoList& operator=(const InfoList&) = delete;
  ~InfoList() {
    for (pmix_info_t& item : items_) PMIX_INFO_DESTRUCT(&item);
  }

  void add(const char* key, const void* value, pmix_data_type_t type) {
    check(PMIx_Info_load(&items_.emplace_back(), key, value, type), "set an attribute");
  }
  void add_flag(const char* key, bool value = true) { add(key, &value, PMIX_BOOL); }
  void add_number(const char* key, std::uint32_t value) { add(key, &value, PMIX_UINT32); }
  void add_bytes(const char* key, ConstBytes value) {
    const pmix_byte_object_t object = byte_object(value);
    add(key, &object, PMIX_BYTE_OBJECT);
  }

  pmix_info_t* data() noexcept { return items_.data(); }
  std::size_t size() const noexcept { return items_.size(); }

 private:
  std::vector<pmix_info_t> items_;
};

}  // namespace isomer::job::pmix
