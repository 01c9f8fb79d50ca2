#pragma once

#include <cstddef>

namespace muster::limits {

constexpr std::size_t kAgentProcesses = 4096;
constexpr std::size_t kAgents = 100'000;
constexpr std::size_t kTrials = 1'000'000'000;
constexpr std::size_t kLanes = 65'536;
constexpr std::size_t kMapSide = 4096;
constexpr std::size_t kMessageBytes = std::size_t{64} << 10;
constexpr std::size_t kRounds = 32;
constexpr std::size_t kLogNames = 64;  ///< In one trial.
constexpr std::size_t kLogNameBytes = 64;
constexpr std::size_t kNotes = 64;  ///< With marks, of one agent in one round.
constexpr std::size_t kNoteBytes = 256;
constexpr std::size_t kFrameBytes = std::size_t{64} << 20;
constexpr std::size_t kFileBytes = std::size_t{1} << 30;

}  // namespace muster::limits
