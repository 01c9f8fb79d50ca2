// A bare ZeroMQ lock-step echo: the floor under any simulator with a process for each agent.
//   zmq_echo PROCESSES TICKS    prints agent-steps per second, start-up not counted
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>
#include <zmq.hpp>

namespace {

constexpr std::size_t kBytesOut = 96;
constexpr std::size_t kBytesBack = 24;

void echo(const std::string& endpoint) {
  zmq::context_t context;
  zmq::socket_t socket(context, zmq::socket_type::dealer);
  socket.connect(endpoint);
  const std::string answer(kBytesBack, 'a');
  zmq::message_t request;
  do {
    socket.send(zmq::buffer(answer), zmq::send_flags::none);
  } while (socket.recv(request) > 0U);
}

double lead(const std::string& endpoint, std::size_t processes, std::size_t ticks) {
  zmq::context_t context;
  zmq::socket_t socket(context, zmq::socket_type::router);
  socket.set(zmq::sockopt::backlog, 8192);
  socket.bind(endpoint);
  std::vector<zmq::message_t> peers(processes);
  zmq::message_t answer;
  const auto gather = [&] {
    for (zmq::message_t& peer : peers) {
      std::ignore = socket.recv(peer);
      std::ignore = socket.recv(answer);
    }
  };
  const auto scatter = [&](const std::string& request) {
    for (const zmq::message_t& peer : peers) {
      socket.send(zmq::buffer(peer.data(), peer.size()), zmq::send_flags::sndmore);
      socket.send(zmq::buffer(request), zmq::send_flags::none);
    }
  };
  gather();
  const std::string request(kBytesOut, 'r');
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t tick = 0; tick < ticks; ++tick) {
    scatter(request);
    gather();
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  scatter("");
  return static_cast<double>(processes * ticks) / elapsed.count();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv, argv + argc);
  const std::size_t processes = std::stoul(words.at(1));
  const std::size_t ticks = std::stoul(words.at(2));
  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("echo-{}", getpid());
  for (std::size_t child = 0; child < processes; ++child) {
    if (fork() == 0) {
      echo("ipc://" + path);
      return 0;
    }
  }
  fmt::print("{}\n", lead("ipc://" + path, processes, ticks));
  while (wait(nullptr) > 0) {
  }
  std::filesystem::remove(path);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
