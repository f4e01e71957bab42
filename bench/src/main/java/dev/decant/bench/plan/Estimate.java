package dev.decant.bench.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/**
 * The time of one run, and the expected seconds of its terms.
 *
 * @param seconds from the JVM's start; the wait in a cluster's queue is not in it
 * @param startSeconds to start Spark, and what a first job in a JVM takes longer than a later one
 * @param coreSeconds until the last task would end if storage never held one up
 * @param storageSeconds to move the bytes at the storage's ceiling; it overlaps the cores' time
 * @param streamSeconds for the copy in one stream after the tasks
 */
public record Estimate(
    Range seconds,
    double startSeconds,
    double fixedSeconds,
    double coreSeconds,
    double storageSeconds,
    double streamSeconds,
    long tasks,
    Bottleneck bottleneck) {
  /** What takes most of the time. */
  public enum Bottleneck {
    START_UP,
    CORES,
    UNSPLITTABLE_INPUT,
    STORAGE,
    SINGLE_STREAM;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** As the harness times it: in a warm JVM. */
  double warmSeconds() {
    return seconds.expected() - startSeconds;
  }
}
