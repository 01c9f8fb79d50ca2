#include "launch/processes/forker.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <span>

#include "base/descriptor.h"
#include "base/files.h"
#include "model/bytes.h"

// The forker's last argument is a row of stars, which each worker overwrites with its name. The
// link carries a message for each seat: its ticket, and its name padded with zeros to that length.
// The ticket 0 ends the list. The pids come back in one message.
namespace muster {
namespace {

/// Holds the host's pid.
constexpr const char* kVariable = "MUSTER_FORKER_FOR";
constexpr std::size_t kTicketOffset = sizeof(std::uint32_t);  // After the message's length.
constexpr std::size_t kNameOffset = kTicketOffset + sizeof(std::uint64_t);

/// The last word of the command line, in the memory from which `ps` reads it.
std::span<char> last_argument() {
  const std::string line = read_file("/proc/self/cmdline");
  const std::size_t end = line.size() - 1;
  const std::size_t begin = line.rfind('\0', end - 1) + 1;
  return {program_invocation_name + begin, end - begin};
}

/// A fork would lack the threads that a library has started. Behind a script that does not `exec`,
/// we may be in a container, whose pids mean nothing to the host.
bool can_fork(pid_t host, std::span<const char> title) {
  return getppid() == host && std::ranges::count(title, '*') == std::ssize(title) &&
         std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task")) == 1;
}

/// Returns when the host has adopted this process, and closed the link.
void await_adoption(pid_t host) {
  pollfd link{.fd = STDIN_FILENO, .events = POLLRDHUP};
  while (poll(&link, 1, -1) < 0 && errno == EINTR) {
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != host) {
    _exit(EXIT_FAILURE);
  }
  dup2(Descriptor(open("/dev/null", O_RDONLY)).get(), STDIN_FILENO);
}

}  // namespace

Forker::Forker(const Words& command, std::map<std::string, std::string> environment,
               std::vector<Seat> seats)
    : command_(command), seats_(std::move(seats)) {
  std::size_t width = 1;
  for (const Seat& seat : seats_) {
    width = std::max(width, seat.name.size());
  }
  environment[kVariable] = std::to_string(getpid());
  child_.emplace(command + Words{std::string(width, '*')},
                 Child::Options{.environment = std::move(environment), .input = link_.far_end()});
  link_.close_far_end();
  const auto send = [&](const Seat& seat) {
    std::string message;
    put(message, seat.ticket);
    link_.queue(message.append(seat.name).append(width - seat.name.size(), '\0'));
  };
  std::ranges::for_each(seats_, send);
  send({});
  link_.flush();
}

bool Forker::poll() {
  child_->poll();
  if (!child_->ended()) {
    return false;
  }
  link_.fill(false);
  ByteReader pids(link_.next().value_or(""));
  for (Seat& seat : seats_) {
    seat.pid = pids.remaining() > 0 ? pids.get<pid_t>() : 0;
  }
  return true;
}

bool adopt_orphans(bool adopt) { return prctl(PR_SET_CHILD_SUBREAPER, adopt ? 1 : 0) == 0; }

bool is_forker() { return std::getenv(kVariable) != nullptr; }

std::map<std::string, std::string> fork_workers(const std::function<pid_t()>& fork) {
  const pid_t host = std::stoi(std::getenv(kVariable));
  unsetenv(kVariable);
  const std::span<char> title = last_argument();
  if (!can_fork(host, title)) {
    _exit(EXIT_SUCCESS);
  }
  std::fflush(nullptr);
  std::vector<pid_t> workers;
  // Each seat overwrites the last, and none is read ahead, so no worker inherits another's.
  std::string seat(kNameOffset + title.size(), '\0');
  const auto ticket = [&] {
    return ByteReader(std::string_view(seat).substr(kTicketOffset)).get<std::uint64_t>();
  };
  while (recv(STDIN_FILENO, seat.data(), seat.size(), MSG_WAITALL) == std::ssize(seat) &&
         ticket() != 0) {
    const pid_t worker = fork();
    if (worker < 0) {
      break;
    }
    if (worker == 0) {
      std::ranges::copy(seat.substr(kNameOffset), title.begin());
      await_adoption(host);
      std::map<std::string, std::string> own{{"MUSTER_TICKET", std::to_string(ticket())},
                                             {"MUSTER_NAME", title.data()}};
      for (const auto& [name, value] : own) {
        setenv(name.c_str(), value.c_str(), 1);
      }
      return own;
    }
    workers.push_back(worker);
  }
  // Until the host knows them, they stay in our group, which it kills when we end.
  Link link(STDIN_FILENO);
  link.queue({reinterpret_cast<const char*>(workers.data()), workers.size() * sizeof(pid_t)});
  link.flush();
  for (const pid_t worker : workers) {
    setpgid(worker, worker);
  }
  _exit(EXIT_SUCCESS);
}

}  // namespace muster
