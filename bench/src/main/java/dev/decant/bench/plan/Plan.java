package dev.decant.bench.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a demand: all that the report shows, and what {@code --json} prints.
 *
 * @param summary the recommendation in sentences; the first can stand alone
 * @param command that runs it; null if no size meets the deadline
 * @param cautions what the answer rests on, where that should make a reader doubt it
 * @param best the recommended alternative, or the fastest if none is {@code feasible}
 */
public record Plan(
    int version,
    Demand demand,
    boolean feasible,
    List<String> summary,
    @Nullable String command,
    List<String> cautions,
    Alternative best,
    List<Alternative> alternatives,
    Reach reach,
    Model model,
    Curves curves,
    Evidence evidence) {
  public static final int VERSION = 1;

  /** How far the planned run lies beyond the largest that was measured. */
  public record Reach(
      double plannedBytes, double measuredBytes, int plannedCores, int measuredCores) {}
}
