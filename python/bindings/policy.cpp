#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "launch/python_policies.h"
#include "python/bindings/arrays.h"
#include "python/bindings/bindings.h"
#include "python/bindings/calls.h"
#include "python/bindings/values.h"

namespace muster::python {
namespace {

nb::module_ players() { return nb::module_::import_("muster._players"); }

std::string text_of(nb::handle bytes) {
  const auto data = nb::cast<nb::bytes>(bytes);
  return {data.c_str(), data.size()};
}

/// For each row a list of `Message`, or None if nothing arrived in any.
nb::object raw_inboxes(const Percepts& percepts) {
  if (percepts.inboxes.empty()) {
    return nb::none();
  }
  const nb::module_ types = nb::module_::import_("muster.policy");
  const nb::object broadcast = types.attr("Message");
  const nb::object addressed = types.attr("AddressedMessage");
  nb::list inboxes;
  for (std::size_t row = 0; row < percepts.size(); ++row) {
    nb::list inbox;
    for (const Message& message : percepts.inboxes[row]) {
      inbox.append(named_tuple(message.addressed ? addressed : broadcast, message.sender,
                               percepts.tick - message.sent_at,
                               nb::bytes(message.bytes.data(), message.bytes.size())));
    }
    inboxes.append(inbox);
  }
  return inboxes;
}

/// From the `Outbox` of each row that has one, in the order of the rows.
void read_outboxes(nb::handle outboxes, std::size_t rows, Replies& replies) {
  for (const nb::handle item : outboxes) {
    const auto row = nb::cast<std::uint32_t>(item[0]);
    const nb::object outbox = item[1];
    for (const auto [to, data] : nb::cast<nb::dict>(outbox.attr("messages"))) {
      if (to.is_none()) {
        replies.messages.pad_to(row);
        replies.messages.push_row(text_of(data));
      } else {
        replies.addressed.push_back({row, nb::cast<std::uint32_t>(to), text_of(data)});
      }
    }
    for (const nb::handle log : outbox.attr("logs")) {
      replies.logs.push_back({row, text_of(log[0]), nb::cast<double>(log[1])});
    }
    for (const nb::handle note : outbox.attr("notes")) {
      const auto place = nb::cast<std::optional<std::pair<double, double>>>(note[1]);
      replies.notes.push_back(
          {row, text_of(note[0]),
           place ? std::optional(Point{place->first, place->second}) : std::nullopt});
    }
  }
  if (!replies.messages.empty()) {
    replies.messages.pad_to(rows);
  }
}

/// Hands each round to a `Player` of muster/_players.py.
class PythonPolicy : public Policy {
 public:
  explicit PythonPolicy(const nb::object& player)
      : player_(hold(player)),
        format_(Format::of(player.attr("format"))),
        talks_(nb::cast<bool>(player.attr("talks"))),
        resets_(nb::cast<bool>(player.attr("resets"))) {}

  bool talks() const override { return talks_; }
  bool resets() const override { return resets_; }
  void talk(const Percepts& percepts, Replies& replies) override { play(true, percepts, replies); }
  void act(const Percepts& percepts, Replies& replies) override { play(false, percepts, replies); }

  void reset(std::size_t lane, const Seat& /*seat*/) override {
    in_python([&] { player_->attr("reset")(lane); });
  }

  std::string save(std::size_t lane) const override {
    return in_python([&] { return text_of(player_->attr("save")(lane)); });
  }

 private:
  void play(bool talking, const Percepts& percepts, Replies& replies) const {
    in_python([&] {
      const nb::object answer = ask(talking, percepts, replies.actions.size() / percepts.size());
      if (!replies.actions.empty()) {
        read_actions(nb::cast<Input<float>>(answer[0]), percepts, replies.actions);
      }
      read_outboxes(answer[1], percepts.size(), replies);
    });
  }

  nb::object ask(bool talking, const Percepts& percepts, std::size_t action_size) const {
    std::vector<std::size_t> lengths(percepts.size());
    for (std::size_t row = 0; row < percepts.size(); ++row) {
      lengths[row] = percepts.observations[row].size();
    }
    const auto [shortest, longest] = std::ranges::minmax(lengths);
    Format format = format_;
    const bool ragged = format.observation_size == 0 && shortest != longest;
    format.observation_size = format.observation_size == 0 ? longest : format.observation_size;
    const PerceptArrays arrays({percepts.size()}, format);
    for (std::size_t row = 0; row < percepts.size(); ++row) {
      arrays.write(row, percepts[row]);
    }
    return player_->attr("play")(
        named_tuple(players().attr("Turn"), talking, percepts.tick, percepts.round,
                    percepts.watched, to_array(percepts.lanes).object(), arrays.observations(),
                    ragged ? nb::cast(lengths) : nb::none(), arrays.rewards(),
                    format.message_size == 0 ? raw_inboxes(percepts) : nb::none(), action_size));
  }

  void read_actions(const Input<float>& given, const Percepts& percepts,
                    std::vector<float>& actions) const {
    if (!format_.discrete) {
      actions.assign(given.data(), given.data() + given.size());
      return;
    }
    const std::size_t width = actions.size() / percepts.size();
    for (std::size_t row = 0; row < percepts.size(); ++row) {
      format_.decode(percepts.observations[row], given.data()[row], {&actions[row * width], width});
    }
  }

  Held player_;
  Format format_;
  bool talks_;
  bool resets_;
};

}  // namespace

PolicyFactory build_policy(const std::string& name, const Settings& settings) {
  const PythonName parts = *split_python_name(name);
  const Held make = in_python([&] {
    return hold(players().attr("load")(nb::cast(settings, nb::rv_policy::copy), parts.module(),
                                       parts.class_name));
  });
  return [make](const Seat& seat) {
    return in_python([&] {
      const nb::object player = (*make)(seat.slot, std::vector(seat.keys.begin(), seat.keys.end()),
                                        nb::bytes(seat.memory.data(), seat.memory.size()));
      return std::make_unique<PythonPolicy>(player);
    });
  };
}

}  // namespace muster::python
