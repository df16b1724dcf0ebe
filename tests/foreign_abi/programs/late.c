/* Opens each library that it is given, as Python opens a module, and runs the last one's code. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
  void* library = NULL;
  for (int at = 1; at < argc; ++at) library = dlopen(argv[at], RTLD_NOW | RTLD_LOCAL);
  if (library == NULL) return puts(dlerror());
  return ((int (*)(void))dlsym(library, "print_size"))();
}
