#include "python/bindings/arrays.h"

#include <algorithm>
#include <cstring>

namespace muster::python {
namespace {

std::vector<std::size_t> extended(std::vector<std::size_t> shape, std::size_t axis) {
  shape.push_back(axis);
  return shape;
}

}  // namespace

PerceptArrays::PerceptArrays(const std::vector<std::size_t>& axes, const Format& format)
    : format_(format), observation_(extended(axes, format.observation_size)), rewards_(axes) {
  if (format.message_size > 0) {
    const std::vector<std::size_t> inbox = extended(axes, format.inbox_size);
    messages_ = Array<float>(extended(inbox, format.message_size));
    mask_ = Array<std::int8_t>(inbox);
    sender_ = Array<std::int32_t>(inbox);
    age_ = Array<std::int32_t>(inbox);
  }
}

void PerceptArrays::write_inbox(std::size_t place, const Percept& percept) const {
  const std::size_t floats = format_.message_size;
  std::size_t next = place * format_.inbox_size;
  const std::size_t end = next + format_.inbox_size;
  for (const Message& message : percept.inbox) {
    // A teammate on another policy may send anything.
    if (next < end && message.bytes.size() == floats * sizeof(float)) {
      std::memcpy(messages_.data() + next * floats, message.bytes.data(), message.bytes.size());
      mask_.data()[next] = 1;
      sender_.data()[next] = static_cast<std::int32_t>(message.sender);
      age_.data()[next++] = static_cast<std::int32_t>(percept.tick - message.sent_at);
    }
  }
  std::fill(messages_.data() + next * floats, messages_.data() + end * floats, 0);
  std::fill(mask_.data() + next, mask_.data() + end, 0);
  std::fill(sender_.data() + next, sender_.data() + end, -1);
  std::fill(age_.data() + next, age_.data() + end, 0);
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
  return parts;
}

}  // namespace muster::python
