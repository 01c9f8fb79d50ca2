// For LD_PRELOAD: the call that FAILING_CALL numbers, among those that finish writing a file,
// reports a full quota, as a network file system may.
#include <dlfcn.h>
#include <fcntl.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

namespace {

int fail_in_turn(int result) {
  static long calls = 0;
  static const char* const failing = std::getenv("FAILING_CALL");
  if (failing == nullptr || ++calls != std::strtol(failing, nullptr, 10)) {
    return result;
  }
  errno = EDQUOT;
  return -1;
}

}  // namespace

extern "C" int fsync(int /*descriptor*/) { return fail_in_turn(0); }

extern "C" int fclose(std::FILE* file) {
  const bool written = (fcntl(fileno(file), F_GETFL) & O_ACCMODE) != O_RDONLY;
  const int result = reinterpret_cast<int (*)(std::FILE*)>(dlsym(RTLD_NEXT, "fclose"))(file);
  return written ? fail_in_turn(result) : result;
}
