#include "python/bindings/arrays.h"

#include <algorithm>

namespace muster::python {
namespace {

std::vector<std::size_t> extended(std::vector<std::size_t> shape, std::size_t axis) {
  shape.push_back(axis);
  return shape;
}

/// Passes a size of up to `kMost` as a constant, so that the work's short loops unroll.
template <std::size_t kMost, class Work>
void with_small_constant(std::size_t size, const Work& work) {
  if constexpr (kMost == 0) {
    work(size);
  } else if (size == kMost) {
    work(std::integral_constant<std::size_t, kMost>());
  } else {
    with_small_constant<kMost - 1>(size, work);
  }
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

PerceptArrays::Inboxes::Inboxes(const PerceptArrays& arrays, std::size_t first,
                                std::span<std::uint32_t> sizes, std::uint32_t tick,
                                std::uint32_t round)
    : arrays_(arrays), first_(first), sizes_(sizes), tick_(tick) {
  const Format& format = arrays.format_;
  const std::size_t start = first * format.inbox_size;
  const std::size_t room = sizes.size() * format.inbox_size;
  std::fill_n(arrays.messages_.data() + start * format.message_size, room * format.message_size,
              0.0F);
  std::fill_n(arrays.mask_.data() + start, room, 0);
  std::fill_n(arrays.sender_.data() + start, room, -1);
  std::fill_n(arrays.age_.data() + start, room, 0);
  if (format.shows_round) {
    std::fill_n(arrays.round_.data() + first, sizes.size(), static_cast<std::int32_t>(round));
  }
}

void PerceptArrays::Inboxes::add(const Message& message,
                                 std::span<const std::uint32_t> receivers) const {
  const std::size_t floats = arrays_.format_.message_size;
  const std::size_t room = arrays_.format_.inbox_size;
  if (message.bytes.size() != floats * sizeof(float)) {
    return;  // A teammate on another policy may send anything.
  }
  // Copies, since the compiler must assume that a store of bytes changes the originals.
  float* const messages = arrays_.messages_.data() + first_ * room * floats;
  std::int8_t* const mask = arrays_.mask_.data() + first_ * room;
  std::int32_t* const senders = arrays_.sender_.data() + first_ * room;
  std::int32_t* const ages = arrays_.age_.data() + first_ * room;
  std::uint32_t* const sizes = sizes_.data();
  const char* const bytes = message.bytes.data();
  const auto sender = static_cast<std::int32_t>(message.sender);
  const auto age = static_cast<std::int32_t>(tick_ - message.sent_at);
  const auto add_each = [&](auto size) {
    for (const std::uint32_t receiver : receivers) {
      if (const std::uint32_t taken = sizes[receiver]; taken < room) {
        const std::size_t entry = receiver * room + taken;
        sizes[receiver] = taken + 1;
        copy_few(bytes, size, messages + entry * size);
        mask[entry] = 1;
        senders[entry] = sender;
        ages[entry] = age;
      }
    }
  };
  with_small_constant<8>(floats, add_each);
}

void PerceptArrays::write_inbox(std::size_t place, const Percept& percept) const {
  std::uint32_t size = 0;
  const Inboxes inbox(*this, place, {&size, 1}, percept.tick, percept.round);
  for (const Message& message : percept.inbox) {
    inbox.add(message, std::array{0U});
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
