#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "base/error.h"
#include "launch/python_policies.h"
#include "python/bindings/arrays.h"
#include "python/bindings/bindings.h"
#include "python/bindings/values.h"

namespace muster::python {
namespace {

nb::module_ players() { return nb::module_::import_("muster._players"); }

/// Runs `work` with the GIL, and turns a Python exception into ours, with its traceback.
template <class Work>
auto in_python(const Work& work) {
  const nb::gil_scoped_acquire gil;
  try {
    return work();
  } catch (const nb::python_error& error) {
    const nb::module_ loading = nb::module_::import_("muster._loading");
    // A path in it need not be UTF-8.
    const auto text = nb::cast<nb::bytes>(
        loading.attr("explain")(error.value()).attr("encode")("utf-8", "backslashreplace"));
    if (error.matches(loading.attr("InputError"))) {
      throw InputError(text.c_str());
    }
    throw PolicyError(text.c_str());
  }
}

/// A Python object that any thread may copy and drop.
using Held = std::shared_ptr<const nb::object>;

Held hold(nb::object object) {
  return {new nb::object(std::move(object)), [](const nb::object* held) {
            const nb::gil_scoped_acquire gil;
            delete held;
          }};
}

/// For each row a list of `Message`, or None if nothing arrived in any.
nb::object raw_inboxes(const Percepts& percepts) {
  if (percepts.inboxes.empty()) {
    return nb::none();
  }
  const nb::object type = players().attr("Message");
  nb::list inboxes;
  for (std::size_t row = 0; row < percepts.size(); ++row) {
    nb::list inbox;
    for (const Message& message : percepts.inboxes[row]) {
      inbox.append(named_tuple(type, message.sender, percepts.tick - message.sent_at,
                               nb::bytes(message.bytes.data(), message.bytes.size())));
    }
    inboxes.append(inbox);
  }
  return inboxes;
}

/// Hands each tick to a `Player` of muster/_players.py.
class PythonPolicy : public Policy {
 public:
  explicit PythonPolicy(const nb::object& player)
      : act_(hold(player.attr("act"))),
        save_(hold(player.attr("save"))),
        format_{nb::cast<std::size_t>(player.attr("format").attr("observation_size")),
                nb::cast<std::size_t>(player.attr("format").attr("message_size")),
                nb::cast<std::size_t>(player.attr("format").attr("inbox_size"))} {}

  void act(const Percepts& percepts, Replies& replies) override {
    in_python([&] {
      const nb::object answer = ask(percepts, replies.actions.size() / percepts.size());
      const auto actions = nb::cast<Input<float>>(answer[0]);
      replies.actions.assign(actions.data(), actions.data() + actions.size());
      for (const nb::handle message : answer[1]) {
        const auto bytes = nb::cast<nb::bytes>(message);
        replies.messages.push_row({bytes.c_str(), bytes.size()});
      }
    });
  }

  std::string save(std::size_t lane) const override {
    return in_python([&] {
      const auto bytes = nb::cast<nb::bytes>((*save_)(lane));
      return std::string(bytes.c_str(), bytes.size());
    });
  }

 private:
  nb::object ask(const Percepts& percepts, std::size_t action_size) const {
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
    return (*act_)(percepts.tick, to_array(percepts.lanes).object(), arrays.observations(),
                   ragged ? nb::cast(lengths) : nb::none(), arrays.rewards(),
                   format.message_size == 0 ? raw_inboxes(percepts) : nb::none(), action_size);
  }

  Held act_;
  Held save_;
  Format format_;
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
      return std::make_unique<PythonPolicy>(
          (*make)(seat.slot, std::vector(seat.keys.begin(), seat.keys.end()),
                  nb::bytes(seat.memory.data(), seat.memory.size())));
    });
  };
}

}  // namespace muster::python
