// A dialect is how a program spells MPI's handles and constants: as the standard ABI does, or as
// another MPI does. The bindings are compiled once for each. In them "their" is the program's
// spelling, and "our" is the standard's, which Isomer's own calls take.
//
// standard_dialect.hpp shows what every dialect defines.
#pragma once

#ifdef ISOMER_DIALECT
#include ISOMER_DIALECT
#else
#include "translation/standard_dialect.hpp"
#endif
