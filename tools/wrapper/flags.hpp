// What a wrapper adds to a compiler's command line.
#pragma once

#include "installation.hpp"
#include "words.hpp"

namespace isomer::wrapper {

enum class Face { shmem, mpi, fortran };

Words compile_flags(const Installation& installation);

/// The other face's library is linked only into a program that calls it.
Words link_flags(const Installation& installation, Face face);

/// Whether an option such as -c stops the compiler before it links.
bool stops_before_linking(const Words& arguments);

/// Without a file, as in `oshcc -v`, a library would make the compiler try to link.
bool names_an_input(const Words& arguments);

/// One line for a shell, in the form that CMake can read too.
std::string quoted(const Words& words);

}  // namespace isomer::wrapper
