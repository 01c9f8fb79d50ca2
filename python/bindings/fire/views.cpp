#include "model/fire/views.h"

#include "python/bindings/arrays.h"
#include "python/bindings/bindings.h"
#include "python/bindings/values.h"

// `muster.fire.view` and `state`, which a policy calls in every step of every lane.
namespace muster::python {
namespace {

using fire::Fighter;
using fire::Fire;

/// One row of any array or list of numbers.
class Row {
 public:
  Row(nb::handle numbers, std::size_t shortest) {
    if (!nb::try_cast(numbers, array_, false)) {
      const nb::object convert = nb::module_::import_("numpy").attr("ascontiguousarray");
      array_ = nb::cast<Input<float>>(convert(numbers, "float32"));
    }
    if (array_.ndim() != 1 || array_.size() < shortest) {
      throw nb::value_error("this needs one whole row, of one agent in one lane");
    }
  }

  std::span<const float> floats() const { return {array_.data(), array_.size()}; }

 private:
  Input<float> array_;
};

nb::tuple tuple_of(fire::Cell cell) { return nb::make_tuple(cell.x, cell.y); }

/// Of an observation or a state, without the padding.
nb::list fires_of(const auto& row, nb::handle fire_type) {
  nb::list fires;
  for (std::size_t number = 0; number < row.fires(); ++number) {
    if (const Fire seen = row.fire(number); seen.cell.x >= 0) {
      fires.append(named_tuple(fire_type, tuple_of(seen.cell), seen.intensity, seen.crew));
    }
  }
  return fires;
}

nb::object view_of(nb::handle numbers, nb::handle view_type, nb::handle fire_type) {
  const Row row(numbers, fire::Observation::kHeader);
  const fire::Observation observation(row.floats());
  const std::optional<fire::Cell> post = observation.post();
  return named_tuple(view_type, tuple_of(observation.here()),
                     post ? nb::object(tuple_of(*post)) : nb::none(),
                     fires_of(observation, fire_type));
}

nb::object state_of(nb::handle numbers, nb::handle state_type, nb::handle fire_type,
                    nb::handle fighter_type) {
  const Row row(numbers, fire::State::kHeader);
  const std::span<const float> floats = row.floats();
  const double needed =
      fire::State::kHeader + 1.0 * floats[0] * Fire::kFloats + 1.0 * floats[1] * Fighter::kFloats;
  const bool whole = floats[0] >= 0 && floats[1] >= 0 && needed <= floats.size();
  if (!whole) {
    throw nb::value_error("this row is not a whole state; fire.view reads an observation");
  }
  const fire::State state(floats);
  nb::list fighters;
  for (std::size_t slot = 0; slot < state.fighters(); ++slot) {
    const Fighter own = state.fighter(slot);
    fighters.append(named_tuple(fighter_type, tuple_of(own.cell),
                                own.fire >= 0 ? nb::cast(own.fire) : nb::none(),
                                own.fighting == 1));
  }
  return named_tuple(state_type, fires_of(state, fire_type), fighters);
}

void bind_views(nb::module_& module) {
  module.def("view", view_of);
  module.def("state", state_of);
}

const DomainHelpers kHelpers("fire", bind_views);

}  // namespace
}  // namespace muster::python
