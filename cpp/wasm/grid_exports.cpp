#include "math/grid_transform.h"
#include "wasm/boundary.h"

namespace cipherloom {

using GridHandle = const Handle<GridTransform>*;

CIPHERLOOM_EXPORT(grid_transform_create)
Object* grid_transform_create(double prime, size_t rows, size_t columns) {
  return new Handle<GridTransform>(static_cast<uint64_t>(prime), rows, columns);
}

// These two work in place, on grids that lie one after another.
CIPHERLOOM_EXPORT(grids_forward)
void grids_forward(uint64_t* grids, size_t count, GridHandle transform, size_t filled_rows) {
  for (size_t k = 0; k < count; ++k) {
    transform->value.forward(grids + k * transform->value.area(), filled_rows);
  }
}

CIPHERLOOM_EXPORT(grids_inverse)
void grids_inverse(uint64_t* grids, size_t count, GridHandle transform) {
  for (size_t k = 0; k < count; ++k) transform->value.inverse(grids + k * transform->value.area());
}

}  // namespace cipherloom
