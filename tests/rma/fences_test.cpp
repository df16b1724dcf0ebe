// A missing fence shows only on processors that reorder loads. But with ThreadSanitizer a compiler
// turns each fence into a call, on any processor.
#include <gmock/gmock.h>

#include "support/folders.hpp"
#include "support/installed.hpp"

namespace testing_support {
namespace {

TEST(Fences, ABlockingGetEndsInOne) {
  for (const std::string get :
       {"rma::get(context, at, at, 8, 1);", "*at = rma::get_value(context, at, 1);"}) {
    const std::string assembly = compiled(
        "g++", "get.s",
        "#include \"rma/symmetric.hpp\"\nusing namespace isomer;\nvoid get(rma::Context& context, "
        "long* "
        "at) {" +
            get + "}",
        {"-std=c++20", "-O1", "-S", "-w", "-fsanitize=thread", "-I", source_root() / "src"});
    EXPECT_THAT(read_file(assembly), testing::HasSubstr("__tsan_atomic_thread_fence")) << get;
  }
}

}  // namespace
}  // namespace testing_support
