#include "agent/fire/world_view.h"

#include <fmt/format.h>

#include <cstring>

#include "agent/fire/gossip.h"

namespace muster::fire {
namespace {

/// In a tick. A larger crowd mostly repeats itself, and would cost the square of its size.
constexpr std::size_t kMostViews = 32;
constexpr std::size_t kMostViewBytes = 96 << 10;

}  // namespace

const Report* WorldView::find(std::uint32_t id) const {
  const auto found = reports_.find(Report{.id = id});
  return found == reports_.end() ? nullptr : &*found;
}

void WorldView::see(const Percept& percept) {
  std::size_t bytes = 0;
  for (const Message& message : percept.inbox) {
    bytes += message.bytes.size();
  }
  stride_ = 1 + std::max(percept.inbox.size() / (kMostViews + 1), bytes / kMostViewBytes);
  turn_ = slot_ + percept.tick;
  const Observation seen(percept.observation);
  for (std::size_t number = 0; number < seen.fires(); ++number) {
    const Fire fire = seen.fire(number);
    const std::uint32_t id = physics_.city.index(fire.cell);
    report_of(id) = {id, percept.tick, static_cast<std::uint16_t>(fire.intensity),
                     static_cast<std::uint16_t>(std::min(fire.crew, 0xFFFF))};
  }
}

std::optional<ByteReader> WorldView::hear(const Message& message) {
  ByteReader reader(message.bytes);
  if (reader.get<std::uint32_t>() != kMark) {
    return std::nullopt;
  }
  const std::string_view list = take_list<Report>(message, reader);
  if (turn_++ % stride_ == 0) {
    merge(list, message.sent_at);
  }
  return reader;
}

void WorldView::merge(std::string_view list, std::uint32_t sent_at) {
  std::vector<Report> fresh;
  auto known = reports_.begin();
  const auto end = reports_.end();
  // Both lists are in the order of their ids, and mostly hold the same reports.
  for (; list.size() >= sizeof(Report); list.remove_prefix(sizeof(Report))) {
    Report heard;
    std::memcpy(&heard, list.data(), sizeof heard);
    if (known == end || known->id != heard.id) {
      const bool is_next = known != end && known + 1 != end && known[1].id == heard.id;
      known = is_next ? known + 1 : reports_.lower_bound(heard);
    }
    const auto is_possible = [&] {
      return heard.tick <= sent_at && heard.intensity <= physics_.law.levels();
    };
    if (known != end && known->id == heard.id) {
      if (heard.tick > known->tick && is_possible()) {
        *known = heard;
      }
      ++known;
    } else if (is_possible() && can_burn(heard.id)) {
      fresh.push_back(heard);
    }
  }
  if (!fresh.empty()) {
    reports_.insert(fresh.begin(), fresh.end());
  }
}

bool WorldView::can_burn(std::uint32_t id) const {
  const City& city = physics_.city;
  return id < city.area() && city.is_building(city.cell(id)) && city.stand(city.cell(id));
}

void WorldView::tell(std::string& message, std::size_t quota, Cell here, std::uint32_t tick) const {
  put(message, kMark);
  put_some(message, reports(), quota, tick,
           [&](const Report& report) { return manhattan(here, physics_.city.cell(report.id)); });
}

bool WorldView::confirm(std::uint32_t id, std::uint32_t tick) {
  Report& report = report_of(id);
  if (report.tick != tick) {
    report = {id, tick};
  }
  return report.intensity > 0;
}

std::size_t quota_of(const Settings& settings, std::size_t other_bytes, std::size_t item_bytes) {
  const std::size_t most = settings.count("radio.max_bytes");
  return (most - std::min(most, other_bytes)) / item_bytes;
}

std::function<std::string(const Settings&)> warn_if_mute(std::string policy,
                                                         std::size_t other_bytes) {
  return [policy = std::move(policy), other_bytes](const Settings& settings) {
    const std::string mute = mute_warning(policy, settings, other_bytes + sizeof(Report));
    return mute.empty() && settings.count("radio.rounds") > 1
               ? fmt::format("radio.rounds has no effect on {}, which sends once a tick", policy)
               : mute;
  };
}

std::string mute_warning(std::string_view policy, const Settings& settings, std::size_t least) {
  const std::size_t capacity = settings.count("radio.capacity");
  const char* key = capacity > 0 && capacity < least ? "radio.capacity" : "radio.max_bytes";
  return settings.count(key) >= least
             ? std::string()
             : fmt::format("{} cannot report a fire with {} = {}; here that takes {} bytes", policy,
                           key, settings.count(key), least);
}

}  // namespace muster::fire
