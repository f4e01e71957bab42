package dev.decant.bench.plan;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * How the cost of a byte on a core changes with the number of cores.
 *
 * @param measured for each measured number of cores, the cost over that with the most
 * @param lossADoubling the share by which the cost may rise with each doubling past the most
 */
public record Scaling(NavigableMap<Integer, Double> measured, double lossADoubling) {
  private static final double LEAST_LOSS = 0.05;

  /** On one machine, tasks, driver and storage take cores from each other. More machines won't. */
  private static final double MOST_LOSS_ON_ONE_MACHINE = 0.15;

  static Scaling of(Map<Integer, Double> factors, boolean oneMachine) {
    NavigableMap<Integer, Double> measured = new TreeMap<>(factors);
    Map.Entry<Integer, Double> fewer = measured.lowerEntry(measured.lastKey());
    double loss =
        fewer == null
            ? MOST_LOSS_ON_ONE_MACHINE
            : Math.pow(fewer.getValue(), -1 / doublings(fewer.getKey(), measured.lastKey())) - 1;
    return new Scaling(
        measured,
        Math.max(LEAST_LOSS, oneMachine ? Math.min(loss, MOST_LOSS_ON_ONE_MACHINE) : loss));
  }

  int mostCores() {
    return measured.lastKey();
  }

  /** Between measurements it is interpolated. Past them it ranges from no loss to all of it. */
  Range factor(int cores) {
    if (cores > mostCores()) {
      double worst = Math.pow(1 + lossADoubling, doublings(mostCores(), cores));
      return new Range(1, Math.sqrt(worst), worst);
    }
    Map.Entry<Integer, Double> above = requireNonNull(measured.ceilingEntry(cores));
    Map.Entry<Integer, Double> below = measured.lowerEntry(above.getKey());
    if (below == null) {
      return Range.exactly(above.getValue());
    }
    double share = doublings(below.getKey(), cores) / doublings(below.getKey(), above.getKey());
    return Range.exactly(below.getValue() + share * (above.getValue() - below.getValue()));
  }

  private static double doublings(int from, int to) {
    return Math.log((double) to / from) / Math.log(2);
  }
}
