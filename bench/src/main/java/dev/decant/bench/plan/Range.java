package dev.decant.bench.plan;

import java.util.function.DoubleBinaryOperator;

/** An estimate, between the least and the most that the measurements allow. */
public record Range(double low, double expected, double high) {
  public static Range exactly(double value) {
    return new Range(value, value, value);
  }

  /** From {@code share} below the value to as much above it. */
  static Range around(double value, double share) {
    return new Range(value * (1 - share), value, value * (1 + share));
  }

  Range plus(Range other) {
    return with(other, Double::sum);
  }

  Range times(Range other) {
    return with(other, (a, b) -> a * b);
  }

  Range times(double factor) {
    return times(exactly(factor));
  }

  Range max(Range other) {
    return with(other, Math::max);
  }

  private Range with(Range other, DoubleBinaryOperator operator) {
    return new Range(
        operator.applyAsDouble(low, other.low),
        operator.applyAsDouble(expected, other.expected),
        operator.applyAsDouble(high, other.high));
  }
}
