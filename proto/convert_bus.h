#pragma once

#include <exception>
#include <string>

#include "model/percepts.h"
#include "proto/bus.pb.h"

namespace muster {

/// Adds the percepts' rows to those of `tick`. Their lane 0 is its lane `first_lane`.
void append_rows(const Percepts& percepts, std::uint32_t first_lane, wire::Tick& tick);
/// The percepts refer to `tick`. Throws std::runtime_error if its lists contradict each other.
void from_wire(const wire::Tick& tick, Percepts& percepts);

/// Turns the `packed_messages` that `to_wire` writes into `messages`.
void unpack_messages(wire::Tick& tick);

void to_wire(const Replies& replies, wire::Answer& answer);
void from_wire(const wire::Answer& answer, Replies& replies);

/// Throws std::runtime_error if the bytes do not parse, or the world refuses `who`.
void read_from_world(const std::string& bytes, const char* who, wire::FromWorld& frame);

wire::Failure to_wire(const std::exception& error);
/// Throws InputError or PolicyError, with `context` before the text.
[[noreturn]] void throw_failure(const wire::Failure& failure, const std::string& context = {});

}  // namespace muster
