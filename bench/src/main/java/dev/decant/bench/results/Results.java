package dev.decant.bench.results;

import java.util.List;
import java.util.Optional;

/**
 * One run of the harness. docs/bench-results.md describes the stored form.
 *
 * @param started as an ISO 8601 instant
 * @param complete false while the run goes on, and if it was stopped
 * @param workload {@link #GENERATED}, or what the user's own data was
 */
public record Results(
    int version,
    String started,
    double seconds,
    boolean complete,
    Method method,
    String workload,
    Environment environment,
    List<CaseResult> cases) {
  public static final int VERSION = 1;
  public static final String GENERATED = "generated";

  public Results {
    cases = List.copyOf(cases);
  }

  /**
   * How the cases were run.
   *
   * @param forkPer {@code case}; or {@code suite} or {@code run}, whose cases took turns in each
   *     JVM
   * @param forkWarmupSeconds for which each JVM repeated its first case, untimed
   */
  public record Method(
      String profile,
      int forks,
      String forkPer,
      int forkWarmupSeconds,
      int warmups,
      int iterations) {}

  public Optional<CaseResult> find(String id) {
    return cases.stream().filter(result -> result.id().equals(id)).findFirst();
  }
}
