#pragma once

#include <unistd.h>

#include <csignal>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace muster {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

/// The words as a line that sh, csh and fish split into those same words.
std::string shell_quoted(const Words& words);

/// A process in a process group of its own. It cannot outlive this object, nor the thread that
/// started it. Its standard output goes to our standard error, so results stay apart from chatter.
class Child {
 public:
  struct Options {
    std::map<std::string, std::string> environment;  ///< On top of ours.
    int input = -1;                                  ///< Its standard input; -1 for none.
    int output = STDERR_FILENO;
    int orphan_signal = SIGKILL;  ///< What it gets if we die first; 0 for none.
  };

  /// Throws std::system_error if the program cannot start.
  Child(const Words& command, const Options& options);
  /// Takes charge of an orphan that this process has adopted, and that leads a group.
  explicit Child(pid_t adopted) : pid_(adopted) {}
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Looks at its state without waiting, and returns whether that has changed.
  bool poll();
  void wait();
  /// To its whole group.
  void signal(int number) const;

  pid_t pid() const { return pid_; }
  bool ended() const { return status_.has_value(); }
  bool stopped() const { return stopped_; }
  /// Once it has ended. As in a shell, a signal counts as 128 and its number.
  int exit_code() const;
  /// Once it has ended: "exited with code 3".
  std::string fate() const;

 private:
  bool look(int flags);

  pid_t pid_ = 0;
  std::optional<int> status_;
  bool stopped_ = false;
};

/// What a command prints. Throws std::runtime_error if it fails.
std::string output_of(const Words& command);

}  // namespace muster
