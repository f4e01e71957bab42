package dev.decant.bench.compare;

import dev.decant.DecantException;
import dev.decant.Sizes;
import dev.decant.UsageException;
import dev.decant.bench.results.Case;
import dev.decant.bench.results.CaseResult;
import dev.decant.bench.results.Environment;
import dev.decant.bench.results.Interval;
import dev.decant.bench.results.Output;
import dev.decant.bench.results.Results;
import dev.decant.bench.results.SampleOfSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Judges a candidate's results against a baseline's.
 *
 * @param minEffect the smallest change that counts, such as 0.05
 */
public record Gate(double minEffect, boolean allowOtherHardware) {
  /** With fewer, the spread between forks is a guess. */
  static final int MIN_FORKS = 3;

  /** The chance that any interval of a comparison misses, and that one bound is too low. */
  private static final double ALPHA = 0.05;

  /** Avro's random sync marker moves compressed sizes by less than this. */
  private static final double SIZE_TOLERANCE = 0.001;

  public Gate {
    if (!(minEffect >= 0.001 && minEffect <= 1)) {
      throw new UsageException("--min-effect is a percentage from 0.1 to 100.");
    }
  }

  public Comparison compare(Results baseline, Results candidate) {
    checkComparable(baseline, candidate);
    String before = machine(baseline.environment());
    String after = machine(candidate.environment());
    if (!before.equals(after) && !allowOtherHardware) {
      throw new DecantException(
          ("Cannot compare results from different hardware: %s, and %s. Measure both in one place,"
                  + " or give --allow-other-hardware.")
              .formatted(before, after));
    }
    List<CaseResult> known = baseline.cases().stream().filter(c -> c.output() != null).toList();
    List<Comparison.Row> rows = new ArrayList<>();
    for (CaseResult old : known) {
      // Bonferroni's correction, which holds however the cases' noise is related.
      rows.add(judge(old, candidate.find(old.id()), ALPHA / known.size()));
    }
    for (CaseResult added : candidate.cases()) {
      if (known.stream().noneMatch(old -> old.id().equals(added.id()))) {
        Optional<String> failure = baseline.find(added.id()).map(CaseResult::error);
        Verdict verdict =
            added.output() == null
                ? Verdict.MISSING
                : failure.isPresent() ? Verdict.INCONCLUSIVE : Verdict.NEW;
        List<String> notes = new ArrayList<>(notes(added));
        failure.ifPresent(error -> notes.add("the baseline failed: " + error));
        rows.add(new Comparison.Row(added.id(), verdict, null, seconds(added), notes));
      }
    }
    return new Comparison(minEffect, rows, differences(baseline, candidate, before, after));
  }

  /** Else each case that only one run was asked for would count as missing. */
  private static void checkComparable(Results baseline, Results candidate) {
    List<String> lines = new ArrayList<>();
    differ(lines, "profile", baseline.method().profile(), candidate.method().profile());
    differ(lines, "data", data(baseline), data(candidate));
    Set<String> ids = candidate.cases().stream().map(CaseResult::id).collect(Collectors.toSet());
    Map<Case, String> anySize = new HashMap<>();
    candidate.cases().forEach(now -> anySize.put(now.subject().without(Case.ROWS), now.id()));
    List<CaseResult> lacking =
        baseline.cases().stream().filter(old -> !ids.contains(old.id())).toList();
    for (CaseResult old : lacking) {
      String resized = anySize.get(old.subject().without(Case.ROWS));
      if (lines.isEmpty() && resized != null && baseline.find(resized).isEmpty()) {
        differ(lines, "size", old.id(), resized);
      }
    }
    if (lines.isEmpty()
        && !ids.isEmpty()
        && !lacking.isEmpty()
        && lacking.size() == baseline.cases().size()) {
      lines.add("they have no case in common");
    }
    if (!lines.isEmpty()) {
      throw new DecantException(
          "The results are not comparable:\n  %s\nMeasure both with the same profile, options and data."
              .formatted(String.join("\n  ", lines)));
    }
  }

  private static String data(Results results) {
    SampleOfSource sample = results.sample();
    return sample == null
        ? results.workload()
        : "%s (%s stored bytes that give %s rows)"
            .formatted(results.workload(), sample.bytes(), sample.rows());
  }

  private Comparison.Row judge(CaseResult old, Optional<CaseResult> found, double alpha) {
    Output was = old.output();
    Output now = found.map(CaseResult::output).orElse(null);
    if (found.map(CaseResult::error).isEmpty()
        && isFormerJoin(old) != found.filter(Gate::isFormerJoin).isPresent()) {
      List<String> notes = List.of("the first release's join is another query");
      return new Comparison.Row(old.id(), Verdict.INCONCLUSIVE, null, null, notes);
    }
    if (was == null || now == null) {
      List<String> notes = found.map(Gate::notes).orElse(List.of());
      return new Comparison.Row(old.id(), Verdict.MISSING, seconds(old), null, notes);
    }
    CaseResult next = found.get();
    Interval ratio = next.times().over(old.times(), alpha);
    // Passing needs every case's bound, so one slow case is enough to stop it, and the bounds need
    // no correction: an intersection-union test. Only their upper side matters.
    double atMost = next.times().over(old.times(), 2 * ALPHA).high();
    List<String> notes = changes(was, now);
    Verdict verdict = Verdict.of(ratio, atMost, minEffect);
    if (Math.min(old.forks().size(), next.forks().size()) < MIN_FORKS) {
      verdict = Verdict.INCONCLUSIVE;
      notes.add("fewer than " + MIN_FORKS + " forks");
    }
    if (was.rows() != now.rows() || !was.checksum().equals(now.checksum())) {
      verdict = Verdict.CHANGED_ROWS;
    }
    return new Comparison.Row(old.id(), verdict, seconds(old), seconds(next), ratio, atMost, notes);
  }

  /** The first release's join has the id of today's, but no filter, so it kept every row. */
  private static boolean isFormerJoin(CaseResult result) {
    return "join".equals(result.subject().params().get("query"))
        && result.output() != null
        && result.output().rows() == result.subject().rows();
  }

  private static List<String> changes(Output was, Output now) {
    List<String> notes = new ArrayList<>();
    if (was.rows() != now.rows()) {
      notes.add("rows " + was.rows() + " to " + now.rows());
    } else if (!was.checksum().equals(now.checksum())) {
      notes.add("the rows' checksum differs");
    }
    if ((double) Math.abs(now.bytes() - was.bytes()) > SIZE_TOLERANCE * (double) was.bytes()) {
      notes.add(
          "size "
              + Sizes.format((double) was.bytes())
              + " to "
              + Sizes.format((double) now.bytes()));
    }
    if (was.files() != now.files()) {
      notes.add("files " + was.files() + " to " + now.files());
    }
    if (was.splits() != now.splits()) {
      notes.add("splits " + was.splits() + " to " + now.splits());
    }
    return notes;
  }

  /** What the two runs did not share, so that a reader can weigh the verdicts. */
  private static List<String> differences(
      Results baseline, Results candidate, String oldMachine, String newMachine) {
    Environment was = baseline.environment();
    Environment now = candidate.environment();
    List<String> lines = new ArrayList<>();
    differ(lines, "hardware", oldMachine, newMachine);
    differ(lines, "commit", was.commit(), now.commit());
    differ(lines, "JDK", was.jdk(), now.jdk());
    differ(lines, "Spark", was.spark(), now.spark());
    differ(lines, "replication", was.replication(), now.replication());

    differ(lines, "fork per", baseline.method().forkPer(), candidate.method().forkPer());
    differ(lines, "warm-ups", baseline.method().warmups(), candidate.method().warmups());
    differ(
        lines,
        "seconds of warm-up",
        baseline.method().forkWarmupSeconds(),
        candidate.method().forkWarmupSeconds());
    differ(lines, "heap", heap(baseline), heap(candidate));
    TreeSet<String> names = new TreeSet<>(was.settings().keySet());
    names.addAll(now.settings().keySet());
    for (String name : names) {
      differ(
          lines,
          name,
          was.settings().getOrDefault(name, "unset"),
          now.settings().getOrDefault(name, "unset"));
    }
    return lines;
  }

  private static void differ(List<String> lines, String what, Object was, Object now) {
    if (!was.equals(now)) {
      lines.add(what + ": " + was + " to " + now);
    }
  }

  private static String heap(Results results) {
    long bytes = results.method().forkHeapBytes();
    return bytes == 0 ? "the driver's" : Sizes.format((double) bytes);
  }

  private static String machine(Environment where) {
    return "%s, %s with %s cores for Spark, on %s"
        .formatted(where.hardware(), where.place(), where.sparkCores(), where.fileSystem());
  }

  private static List<String> notes(CaseResult result) {
    return result.error() == null ? List.of() : List.of("failed: " + result.error());
  }

  private static @Nullable Double seconds(CaseResult result) {
    return result.output() == null ? null : result.times().mean(ALPHA).estimate();
  }
}
