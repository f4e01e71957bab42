package dev.decant.bench.plan;

import dev.decant.bench.results.Case;
import dev.decant.bench.results.CaseResult;
import dev.decant.bench.results.Environment;
import dev.decant.bench.results.Fork;
import dev.decant.bench.results.Output;
import dev.decant.bench.results.Results;
import dev.decant.bench.results.Sample;
import dev.decant.bench.results.SampleOfSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.stream.Stream;

/** Results of an imagined cluster of 4 cores, whose true costs are known. */
final class Simulated {
  static final double START = 10;
  static final double FIRST_JOB = 2;
  static final double FIXED = 0.5;
  static final double CORE_SECONDS_A_BYTE = 5e-9;
  static final double INPUT_SHARE = 0.4;
  static final double ONE_STREAM = 500e6;

  /** Before replication, which is 3. */
  static final double CEILING = 2000e6;

  static final double SKEW = 1.2;

  String fileSystem = "hdfs";
  String workload = "sales.orders";
  List<Double> sizes = List.of(4e9, 2e9, 4e8);
  int forks = 3;
  int warmupSeconds = 30;
  boolean hasStockSpark = true;
  double ceiling = CEILING;
  double noise;
  double fixed = FIXED;

  /** Of the files that compress reads. */
  double storedShare = INPUT_SHARE;

  SampleOfSource sample;
  long seed;

  Results results(String... without) {
    Random random = new Random(seed);
    List<CaseResult> cases = new ArrayList<>();
    Case parts = Case.of("export", "decant-parts");
    double largest = sizes.get(0);
    for (double bytes : sizes) {
      cases.add(job(parts, bytes, 4, 1, 1, random));
      cases.add(
          job(
              Case.of("codec", "decant-compress").with("codec", "lzo"),
              bytes,
              4,
              0.5,
              0.2,
              random));
    }
    cases.add(job(parts.with(Case.CORES, 1), largest, 1, 1, 1, random));
    cases.add(job(parts.with("codec", "zstd"), largest, 4, 2, 0.25, random));
    if (hasStockSpark) {
      cases.add(job(parts.named("spark-csv"), largest, 4, 4, 1.1, random));
    }
    for (String action : List.of("compress", "scan")) {
      cases.add(plain(Case.of("codec", action).with("codec", "none"), 1e9, 1));
      cases.add(plain(Case.of("codec", action).with("codec", "zstd"), 5e8, 1));
    }
    cases.add(plain(Case.of("split", "lzo").with("split", "even"), 1e9, 4));
    for (int streams : List.of(1, 4, 8)) {
      for (String action : List.of("read", "write")) {
        cases.add(
            plain(
                Case.of("storage", action).with("streams", streams),
                Math.min(ceiling, streams * ONE_STREAM),
                streams));
      }
    }
    cases.removeIf(result -> List.of(without).contains(result.subject().suite()));
    Environment where =
        new Environment(
            "cluster",
            new Environment.Hardware("cpu", "arch", 8, 1L << 34),
            4,
            "os",
            "jdk",
            "4",
            "3",
            fileSystem,
            3,
            "1",
            "abc",
            Map.of());
    return new Results(
        Results.VERSION,
        "2026-01-01T00:00:00Z",
        1,
        true,
        new Results.Method("plan", forks, "suite", warmupSeconds, 0, 1, 1),
        workload,
        where,
        cases,
        sample);
  }

  /** Of a table whose files have 200 GB each. */
  static SampleOfSource sample(String query, boolean unsplittable, String stockProblem) {
    return new SampleOfSource(
        "", "sales.orders", 4, 1, 10, 2_000_000_000_000L, 1, query, unsplittable, stockProblem);
  }

  Measurements measurements() {
    return new Measurements(List.of(results()));
  }

  /**
   * When the last task ends, if each free core takes the next. Tasks vary evenly up to the skew.
   */
  static double schedule(double tasks, int cores, double skew, Random random) {
    PriorityQueue<Double> free = new PriorityQueue<>(Collections.nCopies(cores, 0.0));
    for (double left = tasks; left > 0; left--) {
      free.add(
          free.remove() + Math.min(1, left) * (1 + (skew - 1) * (2 * random.nextDouble() - 1)));
    }
    return Collections.max(free);
  }

  private CaseResult job(
      Case subject, double bytes, int cores, double cost, double share, Random random) {
    double seconds = fixed + cost * CORE_SECONDS_A_BYTE * bytes / cores;
    List<Fork> forks =
        Stream.generate(() -> seconds * Math.exp(noise * random.nextGaussian()))
            .limit(this.forks)
            .map(
                time ->
                    new Fork(
                        START,
                        true,
                        List.of(time + FIRST_JOB),
                        List.of(new Sample(time, 0, 8, 1, SKEW, 0))))
            .toList();
    Output output =
        new Output(
            (long) bytes / 250,
            (long) bytes,
            (long) (bytes * share),
            8,
            0,
            "",
            (long) (bytes * (subject.suite().equals("codec") ? storedShare : INPUT_SHARE)));
    return new CaseResult(
        subject.with(Case.ROWS, output.rows()), "", cores, output, false, forks, null);
  }

  /** A case that takes a second. */
  private static CaseResult plain(Case subject, double bytes, int streams) {
    Fork fork = new Fork(0, false, List.of(), List.of(new Sample(1, 0, streams, 1, 1, 0)));
    Output output = new Output(1, (long) bytes, (long) bytes, streams, streams, "", 0);
    return new CaseResult(subject, "", streams, output, false, List.of(fork), null);
  }
}
