package dev.decant.bench.compare;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.decant.bench.results.Interval;
import java.util.Locale;

/** What became of one case between two runs. */
public enum Verdict {
  FASTER,
  SAME,
  SLOWER,
  INCONCLUSIVE,
  CHANGED_ROWS,
  /** The candidate lacks the case, or it failed there. */
  MISSING,
  /** The baseline lacks the case. */
  NEW;

  /** "Same" needs evidence too: a slowdown of this many minimum effects must be ruled out. */
  static final int RULED_OUT = 3;

  /** {@code ratio} is the candidate's time over the baseline's, and {@code atMost} bounds it. */
  static Verdict of(Interval ratio, double atMost, double minEffect) {
    if (ratio.low() > 1 && ratio.estimate() >= 1 + minEffect) {
      return SLOWER;
    }
    if (ratio.high() < 1 && ratio.estimate() <= 1 / (1 + minEffect)) {
      return FASTER;
    }
    return atMost < 1 + RULED_OUT * minEffect ? SAME : INCONCLUSIVE;
  }

  boolean isProblem() {
    return this == SLOWER || this == CHANGED_ROWS || this == MISSING;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
