package dev.decant.bench.run;

import dev.decant.bench.results.Case;
import dev.decant.bench.results.Output;
import dev.decant.bench.results.Sample;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one fork is to do. It travels in a file that only the user can read, so that secrets among
 * the settings are in no command line, log or result.
 *
 * @param notes the file to which the fork adds a {@link Note} after each iteration
 */
public record ForkPlan(
    List<Case> cases,
    int warmupSeconds,
    int warmups,
    int iterations,
    String folder,
    Map<String, String> spark,
    Map<String, String> options,
    String notes) {
  /**
   * What the fork knows of an iteration, beside the time that JMH takes.
   *
   * @param output on a case's last iteration, if its check passed
   */
  public record Note(
      Sample sample,
      double startupSeconds,
      int cores,
      @Nullable Output output,
      @Nullable String error) {}

  int iterationsPerCase() {
    return warmups + iterations;
  }
}
