#include "platform/replace_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "platform/descriptor.hpp"
#include "platform/threads.hpp"
#include "util/error.hpp"

namespace isomer {
namespace {

/// A new file beside the one that it is to replace. It is removed unless it does.
class Draft {
 public:
  explicit Draft(const std::string& path) : path_(path) {
    std::error_code unresolved;
    target_ = std::filesystem::weakly_canonical(path, unresolved);  // a link stays a link
    if (unresolved) target_ = path;
    struct stat old {};
    const bool exists = stat(target_.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) fail("cannot write '{}': it is not a regular file", path);

    name_ = fmt::format("{}.{}.new", target_, getpid());
    file_ = Descriptor(open(name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file_) refuse();
    if (exists) fchmod(file_.get(), old.st_mode & ACCESSPERMS);
  }
  ~Draft() {
    if (file_) unlink(name_.c_str());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  void publish(std::string_view text) {
    while (!text.empty()) {
      const ssize_t written = write(file_.get(), text.data(), text.size());
      if (written < 0) refuse();
      text.remove_prefix(static_cast<std::size_t>(written));
    }
    if (fsync(file_.get()) != 0 || rename(name_.c_str(), target_.c_str()) != 0) refuse();
    file_ = Descriptor();
  }

  [[noreturn]] void refuse() const { fail("cannot write '{}': {}", path_, std::strerror(errno)); }

 private:
  SignalsBlocked leave_no_draft_;
  std::string path_;
  std::string target_;
  std::string name_;
  Descriptor file_;
};

}  // namespace

void replace_file(const std::string& path, std::string_view text) { Draft(path).publish(text); }

void require_replaceable(const std::string& path) {
  const Draft trial(path);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) trial.refuse();
}

}  // namespace isomer
