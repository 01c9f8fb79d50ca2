#pragma once

#include <map>
#include <string>
#include <vector>

#include "world/server/server.h"

namespace muster::test {

/// A server whose every frame the test writes itself. A host "agents" and, if the scenario has a
/// coordinator, a host "chief" have joined; each worker's peer is its slot's name.
class HandDrivenServer {
 public:
  explicit HandDrivenServer(const Scenario& scenario);

  static wire::ToWorld status(std::uint64_t instance, bool coordinator, std::size_t capacity);
  /// From the slot's current process, with no body yet.
  wire::ToWorld frame_of(const std::string& name) const;
  /// Zeros, in answer to the last request to that slot.
  wire::ToWorld answer_of(const std::string& name) const;

  void send(const std::string& peer, const wire::ToWorld& frame, Role role = Role::kAny);
  void send(const Envelope& envelope);
  /// Says hello for the slot and answers its welcome.
  void greet(const std::string& name);
  void greet_all();
  void dismiss() { server_.dismiss(""); }

  Seconds now = 0;
  std::map<std::string, wire::FromWorld> last;  ///< By peer.
  std::map<std::string, std::uint64_t> tickets;
  std::vector<TickRecord> records;

 private:
  void note(const std::string& peer, const std::string& bytes);

  Job job_;
  std::uint64_t secrets_ = 0;
  Server server_;
};

}  // namespace muster::test
