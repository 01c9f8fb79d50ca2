// Runs a command in a network namespace of its own, in which the address 10.77.0.2 leads back to
// the same machine after a delay. Packets are delayed, so TCP's handshake and slow start are real.
//   unshare --map-root-user --net delayed_network ROUND_TRIP_MS COMMAND...
// After the command's output, it prints the seconds that the command took.
#include <fcntl.h>
#include <fmt/format.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <netinet/ip.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <deque>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace {

using Clock = std::chrono::steady_clock;

/// Before each packet. It lets the kernel hand over up to 64 KiB at once, as to a network card.
constexpr std::size_t kOffloadHeader = 10;
constexpr std::size_t kSource = kOffloadHeader + offsetof(iphdr, saddr);
constexpr std::size_t kDestination = kOffloadHeader + offsetof(iphdr, daddr);

void require(bool holds, const char* what) {
  if (!holds) {
    throw std::system_error(errno, std::generic_category(), what);
  }
}

int run(std::vector<const char*> command) {
  command.push_back(nullptr);
  pid_t child = 0;
  errno = posix_spawnp(&child, command[0], nullptr, nullptr, const_cast<char**>(command.data()),
                       environ);
  int status = 0;
  require(errno == 0 && waitpid(child, &status, 0) == child, command[0]);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

int open_device() {
  const int device = open("/dev/net/tun", O_RDWR | O_NONBLOCK | O_CLOEXEC);
  ifreq request{};
  std::string("far").copy(request.ifr_name, IFNAMSIZ - 1);
  request.ifr_flags = IFF_TUN | IFF_NO_PI | IFF_VNET_HDR;
  require(device >= 0 && ioctl(device, TUNSETIFF, &request) == 0 &&
              ioctl(device, TUNSETOFFLOAD, TUN_F_CSUM | TUN_F_TSO4) == 0,
          "/dev/net/tun");
  require(run({"sh", "-ec",
               "PATH=$PATH:/usr/sbin; ip link set lo up; ip address add 10.77.0.1/24 dev far;"
               "ip link set far addrgenmode none txqueuelen 10000 up"}) == 0,
          "ip");
  return device;
}

/// Sends each packet back with its addresses swapped, which leaves its checksums right.
void reflect(int device, Clock::duration delay) {
  prctl(PR_SET_TIMERSLACK, 1);
  std::deque<std::pair<Clock::time_point, std::string>> on_the_way;
  std::vector<char> block(kOffloadHeader + IP_MAXPACKET);
  while (true) {
    for (ssize_t size = 0; (size = read(device, block.data(), block.size())) > 0;) {
      std::swap_ranges(&block[kSource], &block[kDestination], &block[kDestination]);
      on_the_way.emplace_back(Clock::now() + delay, std::string(block.data(), size));
    }
    for (; !on_the_way.empty() && on_the_way.front().first <= Clock::now();
         on_the_way.pop_front()) {
      const std::string& packet = on_the_way.front().second;
      require(write(device, packet.data(), packet.size()) > 0, "write");
    }
    const Clock::duration wait =
        on_the_way.empty() ? std::chrono::seconds(1) : on_the_way.front().first - Clock::now();
    const auto [seconds, nanoseconds] = std::div(std::max(wait.count(), 0L), 1'000'000'000L);
    const timespec timeout{seconds, nanoseconds};
    pollfd readable{.fd = device, .events = POLLIN};
    ppoll(&readable, 1, &timeout, nullptr);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<const char*> words(argv, argv + argc);
  const std::chrono::duration<double, std::milli> round_trip(std::stod(words.at(1)));
  std::thread(reflect, open_device(), std::chrono::ceil<Clock::duration>(round_trip / 2)).detach();
  const Clock::time_point start = Clock::now();
  const int code = run({words.begin() + 2, words.end()});
  fmt::print("{}\n", std::chrono::duration<double>(Clock::now() - start).count());
  return code;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
