#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/info/info.hpp"
#include "mpi/info/launch_facts.hpp"

namespace isomer::mpi {
namespace {

std::string_view checked_key(const char* key) {
  if (key == nullptr) fail(MPI_ERR_INFO_KEY, "key is a null pointer");
  const std::string_view text = key;
  if (text.empty() || text.size() >= MPI_MAX_INFO_KEY) {
    fail(MPI_ERR_INFO_KEY, "the key has {} characters, not 1 to {}", text.size(),
         MPI_MAX_INFO_KEY - 1);
  }
  return text;
}

std::string_view checked_value(const char* value) {
  if (value == nullptr) fail(MPI_ERR_INFO_VALUE, "value is a null pointer");
  const std::string_view text = value;
  if (text.size() > MPI_MAX_INFO_VAL) {
    fail(MPI_ERR_INFO_VALUE, "a value of {} characters exceeds MPI_MAX_INFO_VAL", text.size());
  }
  return text;
}

Info& changeable_info(MPI_Info handle) {
  if (handle == MPI_INFO_ENV) fail(MPI_ERR_INFO, "MPI_INFO_ENV cannot be changed or freed");
  return info_of(handle);
}

std::optional<std::string> look_up(MPI_Info info, const char* key, int* flag) {
  std::optional<std::string> value = info_of(info).find(checked_key(key));
  required(flag, "flag") = value.has_value();
  return value;
}

void store_info(MPI_Info* made, KeyValues::Entries entries) {
  MPI_Info& given = required(made, "info");
  given = give_info(std::move(entries));
}

std::vector<std::string> words_of(int argc, char** argv) {
  std::vector<std::string> words;
  if (argv == nullptr) return words;
  for (const char* const word :
       std::span(argv, static_cast<std::size_t>(checked_length(argc, "argc")))) {
    words.emplace_back(&required(word, "an element of argv"));
  }
  return words;
}

}  // namespace

ISOMER_MPI_ANYTIME(Info_create, (MPI_Info * info), { store_info(info, {}); })

ISOMER_MPI_ANYTIME(Info_create_env, (int argc, char** argv, MPI_Info* info),
                   { store_info(info, launch_facts(words_of(argc, argv))); })

ISOMER_MPI_ANYTIME(Info_dup, (MPI_Info info, MPI_Info* made),
                   { store_info(made, info_of(info).entries()); })

ISOMER_MPI_ANYTIME(Info_free, (MPI_Info * info), {
  changeable_info(required(info, "info")).drop_handle();
  *info = MPI_INFO_NULL;
})

ISOMER_MPI_ANYTIME(Info_set, (MPI_Info info, const char* key, const char* value),
                   { changeable_info(info).set(checked_key(key), checked_value(value)); })

ISOMER_MPI_ANYTIME(Info_delete, (MPI_Info info, const char* key), {
  if (!changeable_info(info).erase(checked_key(key))) {
    fail(MPI_ERR_INFO_NOKEY, "the info object has no key \"{}\"", key);
  }
})

ISOMER_MPI_ANYTIME(Info_get_string,
                   (MPI_Info info, const char* key, int* length, char* value, int* flag), {
                     const std::size_t room = static_cast<std::size_t>(
                         checked_length(required(length, "buflen"), "buflen"));
                     if (const auto found = look_up(info, key, flag)) {
                       if (room != 0) write_string(*found, required(value, "value"), room);
                       *length = static_cast<int>(found->size()) + 1;
                     }
                   })

ISOMER_MPI_ANYTIME(Info_get, (MPI_Info info, const char* key, int length, char* value, int* flag), {
  const std::size_t room = static_cast<std::size_t>(checked_length(length, "valuelen")) + 1;
  if (const auto found = look_up(info, key, flag)) {
    write_string(*found, required(value, "value"), room);
  }
})

ISOMER_MPI_ANYTIME(Info_get_valuelen, (MPI_Info info, const char* key, int* length, int* flag), {
  int& given = required(length, "valuelen");
  if (const auto found = look_up(info, key, flag)) given = static_cast<int>(found->size());
})

ISOMER_MPI_ANYTIME(Info_get_nkeys, (MPI_Info info, int* count),
                   { required(count, "nkeys") = static_cast<int>(info_of(info).entries().size()); })

ISOMER_MPI_ANYTIME(Info_get_nthkey, (MPI_Info info, int n, char* key), {
  const KeyValues::Entries entries = info_of(info).entries();
  const std::size_t index = static_cast<std::size_t>(checked_length(n, "n"));
  if (index >= entries.size()) {
    fail(MPI_ERR_ARG, "n {} is out of range: the info object has {} keys", n, entries.size());
  }
  write_string(entries[index].first, required(key, "key"), MPI_MAX_INFO_KEY);
})

}  // namespace isomer::mpi
