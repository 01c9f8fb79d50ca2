#include "agent/fire/team/team_model.h"

#include <atomic>
#include <cmath>

#include "agent/fire/team/workspace.h"

namespace muster::fire {
namespace {

constexpr double kSearchRivalry = 1.9;  ///< As a multiple of that for fires.
constexpr double kLeastDiscount = 1e-12;
constexpr std::size_t kLongestDelay = 4096;

std::vector<float> discounts_by_delay(const StreetPlan& plan, double rivalry) {
  const double step =
      plan.forecast.discount() / (1 + rivalry / (plan.spacing * std::sqrt(plan.spacing)));
  std::vector<float> discounts;
  for (double left = 1; left > kLeastDiscount && discounts.size() < kLongestDelay; left *= step) {
    discounts.push_back(static_cast<float>(left));
  }
  return discounts;
}

double number_or(const Settings& settings, const char* key, double tuned) {
  return settings.has(key) ? settings.number(key) : tuned;
}

Habits habits_of(const Settings& settings, Tuning tuning) {
  Habits habits =
      tuning.has_dense_habits && settings.flag("fire.dense_team") ? kDenseHabits : kUsualHabits;
  if (settings.integer("radio.rounds") > 1) {  // Rounds are there to pass news on within a tick.
    habits.bytes_heard = kUsualHabits.bytes_heard;
  }
  return habits;
}

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> serial;
  return ++serial;
}

}  // namespace

TeamModel::TeamModel(const Settings& settings, Tuning tuning)
    : StreetPlan(settings),
      habits(habits_of(settings, tuning)),
      squares(physics.city),
      format(settings, physics),
      rounds(static_cast<int>(settings.integer("radio.rounds"))),
      delay(static_cast<int>(settings.integer("radio.delay"))),
      reach(static_cast<int>(horizon * physics.speed)),
      search_weight(static_cast<float>(number_or(settings, "fire.search", tuning.search))),
      sight_(squares, physics.vision),
      scout_sight_(squares, physics.scout_vision),
      serial_(next_serial()) {
  const double rivalry = habits.rivalry * number_or(settings, "fire.rivalry", tuning.rivalry);
  constexpr int kAround = 2 * kApproach * (kApproach + 1) + 1;
  const double usual = kAround * static_cast<double>(physics.city.streets().size()) /
                       static_cast<double>(physics.city.area());
  for (int approaches = 0; approaches <= (habits.expects_strangers ? kAround : 0); ++approaches) {
    const double own = approaches == 0 ? rivalry : rivalry * approaches / usual;
    fire_discounts_.push_row(discounts_by_delay(*this, own));
    search_discounts_.push_row(discounts_by_delay(*this, kSearchRivalry * own));
  }
}

TeamModel::~TeamModel() = default;

std::vector<Key> TeamModel::keys(Tuning tuning) {
  std::vector<Key> keys{
      horizon_key(),
      {.name = "fire.search",
       .help = "What a walking team makes of an unseen street, against a fire that it knows",
       .low = 0,
       .high = 1e3,
       .shared = true},
      {.name = "fire.rivalry",
       .help = "How much a walking team discounts far tasks, as others may be nearer",
       .low = 0,
       .high = 1e3,
       .shared = true},
      {.name = "fire.mixed_team",
       .kind = Kind::kFlag,
       .help = "Whether a walking team tags its messages, to tell them from other policies'",
       .shared = true}};
  if (tuning.has_dense_habits) {
    keys.push_back({.name = "fire.dense_team",
                    .kind = Kind::kFlag,
                    .help = "Whether claims, hierarchy and headquarters count on teammates being "
                            "all over the city",
                    .shared = true});
  }
  return keys;
}

Workspace& TeamModel::workspace() const {
  thread_local std::pair<std::uint64_t, Workspace*> last;
  if (last.first != serial_) {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<Workspace>& own = workspaces_[std::this_thread::get_id()];
    if (!own) {
      own = std::make_unique<Workspace>(*this);
    }
    last = {serial_, own.get()};
  }
  return *last.second;
}

}  // namespace muster::fire
