package dev.decant.bench.compare;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.decant.bench.results.Interval;
import dev.decant.bench.results.Table;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The gate's verdicts.
 *
 * @param differences between the two runs' builds and settings
 */
public record Comparison(double minEffect, List<Row> cases, List<String> differences) {
  public Comparison {
    cases = List.copyOf(cases);
    differences = List.copyOf(differences);
  }

  /**
   * One case. Times are in seconds, and the ratio is the candidate's over the baseline's.
   *
   * @param atMost the ratio's upper bound, at 95% for this case alone
   */
  public record Row(
      String id,
      Verdict verdict,
      @Nullable Double baseline,
      @Nullable Double candidate,
      @Nullable Interval ratio,
      @Nullable Double atMost,
      List<String> notes) {
    /** Without a ratio. */
    Row(
        String id,
        Verdict verdict,
        @Nullable Double baseline,
        @Nullable Double candidate,
        List<String> notes) {
      this(id, verdict, baseline, candidate, null, null, notes);
    }
  }

  /** The verdict on the whole. */
  public enum Outcome {
    PASSED,
    UNDECIDED,
    FAILED
  }

  @JsonProperty
  public Outcome outcome() {
    if (cases.stream().anyMatch(row -> row.verdict().isProblem())) {
      return Outcome.FAILED;
    }
    return count(Verdict.INCONCLUSIVE) > 0 || count(Verdict.NEW) == cases.size()
        ? Outcome.UNDECIDED
        : Outcome.PASSED;
  }

  /** For a pull request. */
  public String markdown() {
    Table table =
        new Table("case", "verdict", "baseline s", "candidate s", "ratio", "at most", "notes");
    for (Row row : cases) {
      table.add(
          row.id(),
          row.verdict().isProblem()
              ? row.verdict().toString().toUpperCase(Locale.ROOT)
              : row.verdict().toString(),
          cell("%.3f", row.baseline()),
          cell("%.3f", row.candidate()),
          row.ratio() == null ? "" : row.ratio().toString(),
          cell("%.2f", row.atMost()),
          String.join("; ", row.notes()));
    }
    Table changed = new Table("what differs between the runs");
    differences.forEach(changed::add);
    return headline() + "\n\n" + table + (differences.isEmpty() ? "" : "\n\n" + changed);
  }

  private String headline() {
    return switch (outcome()) {
      case FAILED ->
          "**Failed:** %s slower, %s with changed rows, %s missing."
              .formatted(
                  count(Verdict.SLOWER), count(Verdict.CHANGED_ROWS), count(Verdict.MISSING));
      case UNDECIDED -> "**Undecided:** " + whyUndecided();
      case PASSED ->
          String.format(
              Locale.ROOT,
              "**Passed:** %d faster, %d the same. A slowdown of %.3g%% is ruled out for each.",
              count(Verdict.FASTER),
              count(Verdict.SAME),
              100 * Verdict.RULED_OUT * minEffect);
    };
  }

  /** For the outcome {@code UNDECIDED}. It starts in lower case. */
  public String whyUndecided() {
    long untimed =
        cases.stream()
            .filter(row -> row.verdict() == Verdict.INCONCLUSIVE && row.ratio() == null)
            .count();
    if (untimed > 0) {
      return "the baseline has no time to compare with for %s of %s cases. See their notes, or leave them out with --case."
          .formatted(untimed, cases.size());
    }
    return count(Verdict.INCONCLUSIVE) == 0
        ? "the baseline has no case to compare with."
        : "too few forks to decide %s of %s cases. Measure again with more --forks."
            .formatted(count(Verdict.INCONCLUSIVE), cases.size());
  }

  private long count(Verdict verdict) {
    return cases.stream().filter(row -> row.verdict() == verdict).count();
  }

  private static String cell(String format, @Nullable Double value) {
    return value == null || value.isInfinite() ? "" : String.format(Locale.ROOT, format, value);
  }
}
