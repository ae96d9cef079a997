// Harvey's lazy butterflies, two layers to a pass. The two layers that work inside a vector run on
// a transposed 4x4 block, with a twiddle for each lane.
#include "math/lanes.h"
#include "math/ntt.h"

namespace cipherloom {
namespace {

using namespace lanes;

// Blocks of this many words are finished one at a time, while they are in the first-level cache.
constexpr size_t kCachedWords = 4096;

struct Bounds {
  Vector p;
  Vector twice;
};

// A node of the butterfly tree and its two children.
struct TwoLayers {
  ShoupVector parent;
  ShoupVector left;
  ShoupVector right;
};

ShoupVector broadcast(Ntt::Twiddles twiddles, size_t node) {
  return {wasm_v128_load32_splat(twiddles.values + node),
          wasm_v128_load32_splat(twiddles.quotients + node)};
}

TwoLayers one_node(Ntt::Twiddles twiddles, size_t node) {
  return {broadcast(twiddles, node), broadcast(twiddles, 2 * node),
          broadcast(twiddles, 2 * node + 1)};
}

// Lane i holds node + i and its children.
TwoLayers four_nodes(Ntt::Twiddles twiddles, size_t node) {
  const auto at = [twiddles](size_t k) {
    return ShoupVector{load(twiddles.values + k), load(twiddles.quotients + k)};
  };
  const ShoupVector first = at(2 * node);
  const ShoupVector second = at(2 * node + kWidth);
  return {at(node),
          {even_lanes(first.value, second.value), even_lanes(first.quotient, second.quotient)},
          {odd_lanes(first.value, second.value), odd_lanes(first.quotient, second.quotient)}};
}

struct Forward {
  // Keeps values in [0, 4p).
  static void butterfly(Vector& x, Vector& y, ShoupVector w, Bounds bounds) {
    const Vector kept = reduce_once(x, bounds.twice);
    const Vector product = multiply_lazy(y, w, bounds.p);
    x = add(kept, product);
    y = subtract(add(kept, bounds.twice), product);
  }

  static void two_layers(Vector& a, Vector& b, Vector& c, Vector& d, const TwoLayers& w,
                         Bounds bounds) {
    butterfly(b, d, w.parent, bounds);
    butterfly(a, c, w.parent, bounds);
    butterfly(a, b, w.left, bounds);
    butterfly(c, d, w.right, bounds);
  }
};

struct Inverse {
  // Keeps values in [0, 2p).
  static void butterfly(Vector& x, Vector& y, ShoupVector w, Bounds bounds) {
    const Vector difference = subtract(add(x, bounds.twice), y);
    x = reduce_once(add(x, y), bounds.twice);
    y = multiply_lazy(difference, w, bounds.p);
  }

  static void two_layers(Vector& a, Vector& b, Vector& c, Vector& d, const TwoLayers& w,
                         Bounds bounds) {
    butterfly(a, b, w.left, bounds);
    butterfly(c, d, w.right, bounds);
    butterfly(a, c, w.parent, bounds);
    butterfly(b, d, w.parent, bounds);
  }
};

// One row under transformation. A pass covers the words from `begin` to `end`, in blocks of `size`.
template <typename Direction>
struct Passes {
  uint32_t* row;
  size_t degree;
  Ntt::Twiddles twiddles;
  uint32_t prime;

  [[nodiscard]] Bounds bounds() const { return {splat(prime), splat(2 * prime)}; }

  // The first layer of the tree has one node, and the second two.
  [[gnu::noinline]] void one_layer(size_t nodes) const {
    const size_t size = degree / nodes;
    const Passes self = *this;  // A copy can't alias the row, so its fields stay in registers.
    const Bounds limits = bounds();
    for (size_t start = 0, node = nodes; start < self.degree; start += size, ++node) {
      const ShoupVector w = broadcast(self.twiddles, node);
      for (uint32_t* x = self.row + start; x < self.row + start + size / 2; x += kWidth) {
        Vector a = load(x);
        Vector b = load(x + size / 2);
        Direction::butterfly(a, b, w, limits);
        store(x, a);
        store(x + size / 2, b);
      }
    }
  }

  [[gnu::noinline]] void two_layers(size_t begin, size_t end, size_t size) const {
    const Passes self = *this;
    const Bounds limits = bounds();
    const size_t quarter = size / 4;
    for (size_t start = begin, node = (degree + begin) / size; start < end; start += size, ++node) {
      const TwoLayers w = one_node(self.twiddles, node);
      uint32_t* x = self.row + start;
      const uint32_t* stop = x + quarter;
      do {
        Vector a = load(x);
        Vector b = load(x + quarter);
        Vector c = load(x + 2 * quarter);
        Vector d = load(x + 3 * quarter);
        Direction::two_layers(a, b, c, d, w, limits);
        store(x, a);
        store(x + quarter, b);
        store(x + 2 * quarter, c);
        store(x + 3 * quarter, d);
        x += kWidth;
      } while (x != stop);
    }
  }

  // The layers within blocks of four words. It reads `source`, and `finish` maps each result.
  template <typename Finish>
  [[gnu::noinline]] void inner_layers(const uint32_t* source, size_t begin, size_t end,
                                      Finish finish) const {
    const Passes self = *this;
    const Bounds limits = bounds();
    for (size_t i = begin; i < end; i += 4 * kWidth) {
      Vector a = load(source + i);
      Vector b = load(source + i + kWidth);
      Vector c = load(source + i + 2 * kWidth);
      Vector d = load(source + i + 3 * kWidth);
      transpose(a, b, c, d);
      Direction::two_layers(a, b, c, d, four_nodes(self.twiddles, (self.degree + i) / 4), limits);
      transpose(a, b, c, d);
      store(self.row + i, finish(a, limits));
      store(self.row + i + kWidth, finish(b, limits));
      store(self.row + i + 2 * kWidth, finish(c, limits));
      store(self.row + i + 3 * kWidth, finish(d, limits));
    }
  }
};

// The greatest power of four that is at most `size`.
size_t floor_power_of_four(size_t size) {
  size_t power = 1;
  while (4 * power <= size) power *= 4;
  return power;
}

}  // namespace

void Ntt::forward(uint32_t* row) const {
  const Passes<Forward> passes{row, degree_, forward_twiddles(), modulus_.value()};
  size_t block = floor_power_of_four(degree_);
  if (block != degree_) passes.one_layer(1);
  for (; block > kCachedWords; block /= 4) passes.two_layers(0, degree_, block);
  for (size_t begin = 0; begin < degree_; begin += block) {
    for (size_t size = block; size > kWidth; size /= 4)
      passes.two_layers(begin, begin + block, size);
    passes.inner_layers(row, begin, begin + block, [](Vector x, Bounds bounds) {
      return reduce_once(reduce_once(x, bounds.twice), bounds.p);
    });
  }
}

void Ntt::inverse(int32_t* out, const uint32_t* row, uint32_t factor) const {
  const Passes<Inverse> passes{reinterpret_cast<uint32_t*>(out), degree_, inverse_twiddles(),
                               modulus_.value()};
  const size_t half = degree_ / 2;
  const size_t largest = floor_power_of_four(half);
  const size_t block = largest < kCachedWords ? largest : kCachedWords;
  for (size_t begin = 0; begin < degree_; begin += block) {
    passes.inner_layers(row, begin, begin + block, [](Vector x, Bounds) { return x; });
    for (size_t size = 4 * kWidth; size <= block; size *= 4) {
      passes.two_layers(begin, begin + block, size);
    }
  }
  for (size_t size = 4 * block; size <= largest; size *= 4) passes.two_layers(0, degree_, size);
  if (largest != half) passes.one_layer(2);

  const LastLayer last = last_layer(factor);
  const ShoupVector sum_factor = splat(last.sum);
  const ShoupVector difference_factor = splat(last.difference);
  const Bounds bounds = passes.bounds();
  const Vector largest_centred = splat(modulus_.value() / 2);
  const auto scale = [&](Vector x, ShoupVector w) {
    return centre(reduce_once(multiply_lazy(x, w, bounds.p), bounds.p), bounds.p, largest_centred);
  };
  for (int32_t* x = out; x < out + half; x += kWidth) {
    const Vector a = load(x);
    const Vector b = load(x + half);
    store(x, scale(add(a, b), sum_factor));
    store(x + half, scale(subtract(add(a, bounds.twice), b), difference_factor));
  }
}

}  // namespace cipherloom
