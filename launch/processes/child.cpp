#include "launch/processes/child.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <cstring>
#include <system_error>

#include "launch/processes/link.h"

namespace muster {
namespace {

std::vector<char*> pointers_to(const Words& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) {
    pointers.push_back(const_cast<char*>(word.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

Words environment_with(const std::map<std::string, std::string>& changes) {
  Words entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!changes.contains({*entry, std::strcspn(*entry, "=")})) {
      entries.emplace_back(*entry);
    }
  }
  for (const auto& [name, value] : changes) {
    entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

/// Runs between fork and exec, where only async-signal-safe calls are allowed.
[[noreturn]] void become(char* const* arguments, char* const* environment,
                         const Child::Options& options, pid_t parent, int report) {
  // Our handlers would write to the parent's event loop.
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGCHLD}) {
    std::signal(number, SIG_DFL);
  }
  setpgid(0, 0);
  // The terminal would stop a background group that prompts, or that writes under `stty tostop`.
  ioctl(open("/dev/tty", O_RDONLY | O_CLOEXEC), TIOCNOTTY);
  prctl(PR_SET_PDEATHSIG, options.orphan_signal);
  if (getppid() == parent) {
    dup2(options.input >= 0 ? options.input : open("/dev/null", O_RDONLY | O_CLOEXEC),
         STDIN_FILENO);
    dup2(options.output, STDOUT_FILENO);
    execvpe(arguments[0], arguments, environment);
  }
  const int cause = errno;
  _exit(write(report, &cause, sizeof cause) > 0 ? 127 : 126);
}

}  // namespace

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string shell_quoted(const Words& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "'" : " '";
    for (const char letter : word) {
      // Inside quotes, csh still reads "!" and fish a backslash.
      const bool special = letter == '\'' || letter == '!' || letter == '\\';
      line += special ? fmt::format("'\\{}'", letter) : std::string(1, letter);
    }
    line += '\'';
  }
  return line;
}

Child::Child(const Words& command, const Options& options) {
  const Words environment = environment_with(options.environment);
  const std::vector<char*> argument_pointers = pointers_to(command);
  const std::vector<char*> environment_pointers = pointers_to(environment);
  const pid_t parent = getpid();
  // The far end closes on exec, so anything that comes through it is the cause of a failure.
  Link report;
  pid_ = fork();
  if (pid_ == 0) {
    become(argument_pointers.data(), environment_pointers.data(), options, parent,
           report.far_end());
  }
  int cause = pid_ < 0 ? errno : 0;
  report.close_far_end();
  report.read_to_end().copy(reinterpret_cast<char*>(&cause), sizeof cause);
  if (cause != 0) {
    if (pid_ > 0) {
      wait();
    }
    const char* limit = cause == EAGAIN ? " within the limit on processes (ulimit -u)" : "";
    throw std::system_error(cause, std::generic_category(),
                            "cannot start " + command.front() + limit);
  }
}

Child::~Child() {
  signal(SIGKILL);
  wait();
}

bool Child::look(int flags) {
  int status = 0;
  if (ended() || waitpid(pid_, &status, flags) != pid_) {
    return false;
  }
  stopped_ = WIFSTOPPED(status);
  if (WIFEXITED(status) || WIFSIGNALED(status)) {
    signal(SIGKILL);  // Whatever it left behind in its group.
    status_ = status;
  }
  return true;
}

bool Child::poll() { return look(WNOHANG | WUNTRACED | WCONTINUED); }

void Child::wait() {
  while (!ended() && (look(0) || errno == EINTR)) {
  }
}

void Child::signal(int number) const {
  if (!ended()) {
    kill(-pid_, number);
  }
}

int Child::exit_code() const {
  return WIFEXITED(*status_) ? WEXITSTATUS(*status_) : 128 + WTERMSIG(*status_);
}

std::string Child::fate() const {
  return WIFEXITED(*status_) ? fmt::format("exited with code {}", WEXITSTATUS(*status_))
                             : fmt::format("died of signal {} ({})", WTERMSIG(*status_),
                                           strsignal(WTERMSIG(*status_)));
}

std::string output_of(const Words& command) {
  Link link;
  Child child(command, {.output = link.far_end()});
  link.close_far_end();
  const std::string output = link.read_to_end();
  child.wait();
  if (child.exit_code() != 0) {
    throw std::runtime_error(fmt::format("`{}` {}", fmt::join(command, " "), child.fate()));
  }
  return output.substr(0, output.find_last_not_of('\n') + 1);
}

}  // namespace muster
