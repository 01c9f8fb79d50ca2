#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include "model/fire/physics.h"
#include "planning/fire/roads.h"
#include "python/bindings/arrays.h"
#include "python/bindings/bindings.h"

namespace muster::python {
namespace {

using fire::Cell;
using Pair = std::pair<int, int>;

Pair pair_of(Cell cell) { return {cell.x, cell.y}; }

/// A city and its shortest paths, for callers who may pass any cell.
class BoundCity {
 public:
  explicit BoundCity(const Settings& settings)
      : city_(fire::City::of(settings)),
        roads_(city_),
        speed_(static_cast<int>(settings.integer("fire.speed"))) {}

  int width() const { return city_.width(); }
  int height() const { return city_.height(); }
  bool is_street(Pair cell) const { return city_.is_street({cell.first, cell.second}); }
  bool in_sight(Pair from, Pair to) const { return city_.in_sight(inside(from), inside(to)); }

  nb::object roads() const {
    const Array<bool> roads(
        {static_cast<std::size_t>(height()), static_cast<std::size_t>(width())});
    for (std::uint32_t index = 0; index < city_.area(); ++index) {
      roads.data()[index] = city_.is_road(city_.cell(index));
    }
    return roads.object();
  }

  /// A new list of the same tuples each time: a policy may ask for it in every tick.
  nb::list streets() {
    if (streets_.empty()) {
      for (const std::uint32_t index : city_.streets()) {
        streets_.append(pair_of(city_.cell(index)));
      }
    }
    return nb::steal<nb::list>(PyList_GetSlice(streets_.ptr(), 0, PY_SSIZE_T_MAX));
  }

  Pair stand(Pair cell) const { return pair_of(street_for(cell)); }

  int distance(Pair from, Pair to) const {
    const Cell start = street_for(from);
    return roads_.field(start, street_for(to))->at(start);
  }

  Pair walk(Pair from, Pair to, std::optional<int> speed) const {
    if (speed && *speed < 1) {
      throw nb::value_error("the speed must be at least 1");
    }
    const Cell start = street_for(from);
    const Cell goal = street_for(to);
    const Cell next = start == goal
                          ? inside(to)
                          : roads_.field(start, goal)->advance(start, speed.value_or(speed_));
    return pair_of(next - start);
  }

 private:
  Cell inside(Pair pair) const {
    const Cell cell{pair.first, pair.second};
    if (!city_.contains(cell)) {
      throw nb::value_error("the cell is outside the city");
    }
    return cell;
  }

  Cell street_for(Pair pair) const {
    const Cell cell = inside(pair);
    const std::optional<Cell> street = city_.is_building(cell) ? city_.stand(cell) : cell;
    if (!street || !city_.is_street(*street)) {
      throw nb::value_error("no street leads to that cell");
    }
    return *street;
  }

  fire::City city_;
  fire::Roads roads_;
  fire::Roads::Share share_{roads_, 256};  ///< It is not told how many fighters use it.
  int speed_;
  nb::list streets_;
};

void bind_city(nb::module_& module) {
  nb::class_<BoundCity>(module, "City")
      .def(nb::init<const Settings&>())
      .def_prop_ro("width", &BoundCity::width)
      .def_prop_ro("height", &BoundCity::height)
      .def("roads", &BoundCity::roads)
      .def("streets", &BoundCity::streets)
      .def("is_street", &BoundCity::is_street)
      .def("in_sight", &BoundCity::in_sight)
      .def("stand", &BoundCity::stand)
      .def("distance", &BoundCity::distance)
      .def("walk", &BoundCity::walk, nb::arg("start"), nb::arg("end"),
           nb::arg("speed") = nb::none());
}

const DomainHelpers kHelpers("fire", bind_city);

}  // namespace
}  // namespace muster::python
