package dev.decant.bench.results;

import java.util.List;

/**
 * A case's iterations in one JVM. They are not independent, so statistics take one value a fork.
 *
 * @param startupSeconds from the JVM's start until every core had run a task; 0 without Spark
 * @param first whether the case was the JVM's first, so that its first warm-up ran on cold code
 * @param warmups the seconds of the iterations that don't count
 */
public record Fork(
    double startupSeconds, boolean first, List<Double> warmups, List<Sample> samples) {
  public Fork {
    warmups = List.copyOf(warmups);
    samples = List.copyOf(samples);
  }

  /** The time of its first iteration, counted or not. */
  public double firstSeconds() {
    return warmups.isEmpty() ? samples.get(0).seconds() : warmups.get(0);
  }

  /** The geometric mean of the samples' times. */
  public double seconds() {
    return Math.exp(
        samples.stream().mapToDouble(s -> Math.log(s.seconds())).average().orElseThrow());
  }
}
