package dev.decant.bench.results;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run of the harness. docs/bench.md describes the stored form.
 *
 * @param started as an ISO 8601 instant
 * @param complete false while the run goes on, and if it was stopped
 * @param workload {@link #GENERATED}, or what the user's own data was
 * @param sample what was read of that; null for generated data, and from the first release
 */
public record Results(
    int version,
    String started,
    double seconds,
    boolean complete,
    Method method,
    String workload,
    Environment environment,
    List<CaseResult> cases,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable SampleOfSource sample) {

  public static final int VERSION = 1;
  public static final String GENERATED = "generated";

  public Results {
    cases = List.copyOf(cases);
  }

  /** Without a sample. */
  public Results(
      int version,
      String started,
      double seconds,
      boolean complete,
      Method method,
      String workload,
      Environment environment,
      List<CaseResult> cases) {
    this(version, started, seconds, complete, method, workload, environment, cases, null);
  }

  public Results withCases(List<CaseResult> others) {
    return new Results(
        version, started, seconds, complete, method, workload, environment, others, sample);
  }

  /**
   * How the cases were run.
   *
   * @param forkPer {@code case}; or {@code query}, {@code suite} or {@code run}, whose cases took
   *     turns in each JVM
   * @param forkWarmupSeconds for which each JVM repeated its first case, untimed
   * @param forkHeapBytes the fixed heap of each JVM; 0 if it grew, as the driver's does
   */
  public record Method(
      String profile,
      int forks,
      String forkPer,
      int forkWarmupSeconds,
      long forkHeapBytes,
      int warmups,
      int iterations) {}

  public Optional<CaseResult> find(String id) {
    return cases.stream().filter(result -> result.id().equals(id)).findFirst();
  }
}
