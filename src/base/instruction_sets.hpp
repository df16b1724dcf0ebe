// What the processor at hand can do beyond the baseline that the package is built for.
#pragma once

namespace isomer {

#if defined(__x86_64__)
/// False, too, if the operating system does not save the wide registers.
inline bool has_avx2() noexcept { return __builtin_cpu_supports("avx2") != 0; }
#endif

}  // namespace isomer
