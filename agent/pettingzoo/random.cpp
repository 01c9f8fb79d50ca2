#include "agent/pettingzoo/random.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/mind.h"
#include "model/pettingzoo/agents.h"

namespace muster::pettingzoo {
namespace {

struct Team {
  explicit Team(const Settings& settings) : agents(read_agents(settings)) {}

  std::vector<Agent> agents;
};

double draw(const ActionNumber& number, Random& random) {
  return number.whole ? std::floor(random.uniform(number.low, number.high + 1))
                      : random.uniform(number.low, number.high);
}

/// One of the values whose flag is set; the lowest if none is.
double draw_allowed(const ActionNumber& number, std::span<const float> flags, Random& random) {
  std::vector<std::size_t> allowed;
  for (std::size_t value = 0; value <= static_cast<std::size_t>(number.high - number.low);
       ++value) {
    if (flags[value] != 0) {
      allowed.push_back(value);
    }
  }
  return number.low +
         static_cast<double>(allowed.empty() ? 0 : allowed[random.below(allowed.size())]);
}

class RandomMind : public Mind {
 public:
  RandomMind(const Team& team, const Identity& who)
      : agent_(team.agents[who.slot]), key_(who.key) {}

  void act(const Percept& percept, Reply reply) override {
    Random random(key_, purpose("action"), percept.tick);
    auto next = reply.action.begin();
    for (const ActionNumber& number : agent_.action) {
      const double value =
          agent_.mask ? draw_allowed(number, percept.observation.subspan(*agent_.mask), random)
                      : draw(number, random);
      if (number.wide) {
        using Words = std::array<std::uint16_t, 4>;
        const Words words = number.whole ? std::bit_cast<Words>(static_cast<std::int64_t>(value))
                                         : std::bit_cast<Words>(value);
        next = std::ranges::copy(words, next).out;
      } else {
        *next++ = static_cast<float>(value);
      }
    }
  }

 private:
  const Agent& agent_;
  RandomKey key_;
};

}  // namespace

PolicySpec random_policy() {
  return {.domain = "pettingzoo",
          .name = "random",
          .help = "Draws each action evenly, among those that an action_mask allows",
          .uses_radio = false,
          .build = build_minds<RandomMind, Team>};
}

}  // namespace muster::pettingzoo
