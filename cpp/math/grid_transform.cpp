#include "math/grid_transform.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace cipherloom {
namespace {

constexpr std::array<size_t, 3> kRadices{2, 3, 5};

uint64_t primitive_root(const WideModulus& p, size_t order) {
  for (uint64_t base = 2;; ++base) {
    const uint64_t root = p.power(base, (p.value() - 1) / order);
    const auto is_shorter = [&](size_t radix) {
      return order % radix == 0 && p.power(root, order / radix) == 1;
    };
    if (std::ranges::none_of(kRadices, is_shorter)) return root;
  }
}

// The transform of 2, 3 or 5 residues, where roots[k] is the k-th power of a root of that order.
template <size_t kRadix>
std::array<uint64_t, kRadix> small_transform(
    const WideModulus& p, const std::array<uint64_t, kRadix>& x,
    const std::array<WideModulus::Constant, kRadix>& roots) {
  if constexpr (kRadix == 2) {
    return {p.add(x[0], x[1]), p.subtract(x[0], x[1])};
  } else if constexpr (kRadix == 3) {
    // With w^2 = -1 - w, one product serves both.
    const uint64_t turned = p.multiply(p.subtract(x[1], x[2]), roots[1]);
    return {p.add(x[0], p.add(x[1], x[2])), p.add(p.subtract(x[0], x[2]), turned),
            p.subtract(p.subtract(x[0], x[1]), turned)};
  } else {
    std::array<uint64_t, kRadix> y{};
    y.fill(x[0]);
    for (size_t k = 1; k < kRadix; ++k) {
      y[0] = p.add(y[0], x[k]);
      for (size_t f = 1; f < kRadix; ++f)
        y[f] = p.add(y[f], p.multiply(x[k], roots[k * f % kRadix]));
    }
    return y;
  }
}

}  // namespace

AxisTransform::AxisTransform(uint64_t prime, size_t length) : p_(prime), powers_(length) {
  const WideModulus::Constant root = p_.prepare(primitive_root(p_, length));
  uint64_t power = 1;
  for (WideModulus::Constant& entry : powers_) {
    entry = p_.prepare(power);
    power = p_.multiply(power, root);
  }
  size_t size = length;
  for (const size_t radix : kRadices) {
    for (; size % radix == 0; size /= radix) passes_.push_back({size, radix});
  }
}

void AxisTransform::forward(uint64_t* x, size_t width) const {
  for (const Pass pass : passes_) run<false>(pass, x, width);
}

void AxisTransform::inverse(uint64_t* x, size_t width) const {
  for (const Pass pass : std::views::reverse(passes_)) run<true>(pass, x, width);
}

template <bool kInverse>
void AxisTransform::run(Pass pass, uint64_t* x, size_t width) const {
  if (pass.radix == 2) return butterflies<kInverse, 2>(pass.size, x, width);
  if (pass.radix == 3) return butterflies<kInverse, 3>(pass.size, x, width);
  butterflies<kInverse, 5>(pass.size, x, width);
}

template <bool kInverse, size_t kRadix>
void AxisTransform::butterflies(size_t size, uint64_t* x, size_t width) const {
  const WideModulus p = p_;
  const auto powers_of = [this](size_t exponent) {
    std::array<WideModulus::Constant, kRadix> powers{};
    for (size_t k = 0; k < kRadix; ++k) {
      powers[k] = powers_[kInverse && k * exponent > 0 ? length() - k * exponent : k * exponent];
    }
    return powers;
  };
  const size_t part = size / kRadix;
  const auto roots = powers_of(length() / kRadix);
  for (size_t j = 0; j < part; ++j) {
    const auto twiddles = powers_of(j * (length() / size));
    for (size_t element = j; element < length(); element += size) {
      for (uint64_t* first = x + element * width; first < x + (element + 1) * width; ++first) {
        std::array<uint64_t, kRadix> values{};
        for (size_t k = 0; k < kRadix; ++k) values[k] = first[k * part * width];
        if (!kInverse) values = small_transform(p, values, roots);
        if (j > 0) {
          for (size_t k = 1; k < kRadix; ++k) values[k] = p.multiply(values[k], twiddles[k]);
        }
        if (kInverse) values = small_transform(p, values, roots);
        for (size_t k = 0; k < kRadix; ++k) first[k * part * width] = values[k];
      }
    }
  }
}

GridTransform::GridTransform(uint64_t prime, size_t rows, size_t columns)
    : p_(prime),
      down_(prime, rows),
      across_(prime, columns),
      inverse_area_(p_.prepare(p_.invert(area()))) {}

void GridTransform::forward(uint64_t* grid, size_t filled_rows) const {
  const size_t columns = across_.length();
  for (size_t i = 0; i < filled_rows * columns; ++i) grid[i] = p_.lift(grid[i]);
  for (size_t row = 0; row < filled_rows; ++row) across_.forward(grid + row * columns, 1);
  down_.forward(grid, columns);
}

void GridTransform::inverse(uint64_t* grid) const {
  const size_t columns = across_.length();
  down_.inverse(grid, columns);
  for (size_t row = 0; row < down_.length(); ++row) across_.inverse(grid + row * columns, 1);
  for (size_t i = 0; i < area(); ++i) grid[i] = p_.multiply(grid[i], inverse_area_);
}

}  // namespace cipherloom
