#include "python/bindings/arrays.h"

#include <algorithm>

namespace muster::python {
namespace {

std::vector<std::size_t> extended(std::vector<std::size_t> shape, std::size_t axis) {
  shape.push_back(axis);
  return shape;
}

}  // namespace

Format Format::of(nb::handle format) {
  const bool discrete = nb::cast<bool>(format.attr("discrete"));
  return {.observation_size = nb::cast<std::size_t>(format.attr("observation_size")),
          .message_size = nb::cast<std::size_t>(format.attr("message_size")),
          .inbox_size = nb::cast<std::size_t>(format.attr("inbox_size")),
          .shows_round = nb::cast<bool>(format.attr("shows_round")),
          .discrete = discrete,
          .spaces = discrete ? nb::cast<const Spaces*>(format.attr("spaces")) : nullptr};
}

PerceptArrays::PerceptArrays(const std::vector<std::size_t>& axes, const Format& format)
    : format_(format), observation_(extended(axes, format.observation_size)), rewards_(axes) {
  if (format.message_size > 0) {
    const std::vector<std::size_t> inbox = extended(axes, format.inbox_size);
    messages_ = Array<float>(extended(inbox, format.message_size));
    mask_ = Array<std::int8_t>(inbox);
    sender_ = Array<std::int32_t>(inbox);
    age_ = Array<std::int32_t>(inbox);
  }
  if (format.shows_round) {
    round_ = Array<std::int32_t>(extended(axes, 1));
  }
}

void PerceptArrays::write_inbox(std::size_t place, const Percept& percept) const {
  const std::size_t floats = format_.message_size;
  const std::size_t room = format_.inbox_size;
  const std::uint32_t tick = percept.tick;
  float* const messages = messages_.data() + place * room * floats;
  std::int8_t* const mask = mask_.data() + place * room;
  std::int32_t* const senders = sender_.data() + place * room;
  std::int32_t* const ages = age_.data() + place * room;
  std::size_t count = 0;
  for (const Message& message : percept.inbox) {
    // A teammate on another policy may send anything.
    if (count < room && message.bytes.size() == floats * sizeof(float)) {
      copy_few(message.bytes.data(), floats, messages + count * floats);
      senders[count] = static_cast<std::int32_t>(message.sender);
      ages[count++] = static_cast<std::int32_t>(tick - message.sent_at);
    }
  }
  std::fill(mask, mask + count, 1);
  std::fill(mask + count, mask + room, 0);
  std::fill(messages + count * floats, messages + room * floats, 0);
  std::fill(senders + count, senders + room, -1);
  std::fill(ages + count, ages + room, 0);
  if (format_.shows_round) {
    round_.data()[place] = static_cast<std::int32_t>(percept.round);
  }
}

nb::dict PerceptArrays::observations() const {
  nb::dict parts;
  parts["observation"] = observation_.object();
  if (format_.message_size > 0) {
    parts["messages"] = messages_.object();
    parts["mask"] = mask_.object();
    parts["sender"] = sender_.object();
    parts["age"] = age_.object();
  }
  if (format_.shows_round) {
    parts["round"] = round_.object();
  }
  return parts;
}

}  // namespace muster::python
