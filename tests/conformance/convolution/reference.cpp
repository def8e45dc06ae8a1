// The convolutions and their gradients, from their declarations and in their letters.
#include <ulpzero/tests/conformance/convolution/convolution.hpp>
#include <ulpzero/tests/conformance/linalg/dots.hpp>

namespace ulpzero::conformance {
namespace {

using Integer = std::int64_t;

/// An index into the last three axes of a tensor, or into its first and last two.
struct Triple {
  Integer outer;
  Integer row;
  Integer column;
};

/// The extents of a tensor, in which that of conv1d has one row.
struct Extents {
  explicit Extents(const Dims& shape)
      : count(shape[0]),
        channels(shape[1]),
        rows(shape.size() == 4 ? shape[2] : 1),
        columns(shape[shape.size() - 1]) {}

  [[nodiscard]] Integer area() const { return rows * columns; }
  [[nodiscard]] Triple split(Integer flat) const {
    return {flat / area(), flat % area() / columns, flat % columns};
  }
  [[nodiscard]] Integer position(Integer number, Integer channel, Integer plane) const {
    return (number * channels + channel) * area() + plane;
  }
  /// +0 outside the plane.
  [[nodiscard]] Bits load(const Elements& elements, Integer number, Integer channel, Integer row,
                          Integer column) const {
    if (row < 0 || row >= rows || column < 0 || column >= columns) return 0;
    return elements.load(position(number, channel, row * columns + column));
  }

  Integer count;
  Integer channels;
  Integer rows;
  Integer columns;
};

class Reference {
 public:
  explicit Reference(const Convolution& conv)
      : x_(conv.x),
        w_(conv.weight),
        y_(conv.result_shape()),
        groups_(conv.groups),
        outputs_(w_.count / groups_),
        stride_(conv.stride),
        padding_(conv.x.size() == 4 ? conv.padding.height : 0, conv.padding.width),
        dilation_(conv.dilation) {}

  void forward(const Tensors& in, Answer& answer) const {
    const Elements x(in[0]);
    const Elements weight(in[1]);
    const Integer terms = w_.channels * w_.area();
    Dots dots{groups_,
              outputs_,
              y_.count * y_.area(),
              terms,
              [&](Integer g, Integer o, Integer crs) {
                return weight.load((g * outputs_ + o) * terms + crs);
              },
              [&](Integer g, Integer crs, Integer npq) { return tap(x, g, crs, npq); },
              [&](Integer g, Integer o, Integer npq) { return y_position(g * outputs_ + o, npq); }};
    if (in.size() > 2) {
      dots.bias = [&, bias = Elements(in[2])](Integer g, Integer o, Integer) {
        return bias.load(g * outputs_ + o);
      };
    }
    dots_reference(dots, answer);
  }

  void x_gradient(const Elements& grad, const Elements& weight, Answer& answer) const {
    const auto filter = [&](Integer g, Integer c, Integer ors) {
      return weight.load(w_.position(g * outputs_ + ors / w_.area(), c, ors % w_.area()));
    };
    const auto incoming = [&](Integer g, Integer ors, Integer nyz) -> Bits {
      const auto [o, r, s] = w_.split(ors);
      const auto [n, y, z] = x_.split(nyz);
      const Integer down = y + padding_.height - r * dilation_.height;
      const Integer across = z + padding_.width - s * dilation_.width;
      if (down % stride_.height != 0 || across % stride_.width != 0) return 0;
      return y_.load(grad, n, g * outputs_ + o, down / stride_.height, across / stride_.width);
    };
    const auto position = [&](Integer g, Integer c, Integer nyz) {
      return x_.position(nyz / x_.area(), g * w_.channels + c, nyz % x_.area());
    };
    dots_reference({groups_, w_.channels, x_.count * x_.area(), outputs_ * w_.area(), filter,
                    incoming, position},
                   answer);
  }

  void weight_gradient(const Elements& grad, const Elements& x, Answer& answer) const {
    const Integer columns = w_.channels * w_.area();
    dots_reference(
        {groups_, outputs_, columns, y_.count * y_.area(),
         [&](Integer g, Integer o, Integer npq) {
           return grad.load(y_position(g * outputs_ + o, npq));
         },
         [&](Integer g, Integer npq, Integer crs) { return tap(x, g, crs, npq); },
         [&](Integer g, Integer o, Integer crs) { return (g * outputs_ + o) * columns + crs; }},
        answer);
  }

 private:
  /// The element of x that weight (c, r, s) of group g meets at place (n, p, q).
  [[nodiscard]] Bits tap(const Elements& x, Integer g, Integer crs, Integer npq) const {
    const auto [c, r, s] = w_.split(crs);
    const auto [n, p, q] = y_.split(npq);
    return x_.load(x, n, g * w_.channels + c,
                   p * stride_.height + r * dilation_.height - padding_.height,
                   q * stride_.width + s * dilation_.width - padding_.width);
  }

  [[nodiscard]] Integer y_position(Integer o, Integer npq) const {
    return y_.position(npq / y_.area(), o, npq % y_.area());
  }

  Extents x_;
  Extents w_;
  Extents y_;
  Integer groups_;
  Integer outputs_;  ///< In each group.
  Size2d stride_;
  Size2d padding_;
  Size2d dilation_;
};

template <class C>
void bias_gradient(const Tensor& grad, Answer& answer) {
  const Dims others = grad.rank() == 4 ? Dims{0, 2, 3} : Dims{0, 2};
  std::vector<C> row(static_cast<std::size_t>(row_length(grad.shape, others)));
  for (Integer o = 0; o < grad.shape[1]; ++o) {
    load_row(rows_of(grad, others), o, row);
    answer.set(o, sum_of<C>(row));
  }
}

}  // namespace

void conv_reference(const Convolution& conv, const Tensors& in, std::vector<Answer>& answers) {
  const Reference reference(conv);
  if (!conv.is_gradient()) return reference.forward(in, answers[0]);
  const Elements grad(in[0]);
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (conv.gradients[i] == 'x') {
      reference.x_gradient(grad, Elements(in[2]), answers[i]);
    } else if (conv.gradients[i] == 'w') {
      reference.weight_gradient(grad, Elements(in[1]), answers[i]);
    } else {
      (conv.dtype == DType::float64 ? bias_gradient<double> : bias_gradient<float>)(in[0],
                                                                                    answers[i]);
    }
  }
}

}  // namespace ulpzero::conformance
