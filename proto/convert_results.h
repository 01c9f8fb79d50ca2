#pragma once

#include "model/scenario/settings.h"
#include "model/trial.h"
#include "proto/results.pb.h"

namespace muster {

wire::TrialResult to_wire(const TrialResult& result);
TrialResult from_wire(const wire::TrialResult& message);

wire::TickRecord to_wire(const TickRecord& record);
/// Throws InputError if its lists contradict each other.
TickRecord from_wire(const wire::TickRecord& message);

/// The files travel too, so the other side can make a `Scenario` without them.
wire::Settings to_wire(const Settings& settings);
Settings from_wire(const wire::Settings& message);

/// The place of a note, in any message that has the field `place`.
template <class Wire>
std::optional<Point> read_place(const Wire& note) {
  return note.has_place() ? std::optional(Point{note.place().x(), note.place().y()}) : std::nullopt;
}

template <class Wire>
void write_place(const std::optional<Point>& place, Wire& note) {
  if (place) {
    note.mutable_place()->set_x(place->x);
    note.mutable_place()->set_y(place->y);
  }
}

}  // namespace muster
