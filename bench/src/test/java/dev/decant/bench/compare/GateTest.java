package dev.decant.bench.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.decant.bench.compare.Comparison.Outcome;
import dev.decant.bench.results.Case;
import dev.decant.bench.results.CaseResult;
import dev.decant.bench.results.Environment;
import dev.decant.bench.results.Fork;
import dev.decant.bench.results.Interval;
import dev.decant.bench.results.Output;
import dev.decant.bench.results.Results;
import dev.decant.bench.results.Sample;
import dev.decant.bench.results.Timings;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.inference.TTest;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class GateTest {
  private static final Gate GATE = new Gate(0.05, false);
  private static final Output OUTPUT = new Output(10, 1000, 1000, 2, 4, "abc", 1000);
  private static final int COMPARISONS = 1000;
  private static final int RECOMMENDED_FORKS = 10;

  private final Random random = new Random(7);

  /** docs/bench.md gives the rates that this prints. */
  @ParameterizedTest
  @CsvSource({"2,0.02", "12,0.02", "12,0.04", "20,0.04"})
  void falseAlarmsAreRareAndSlowdownsAreCaught(int cases, double noise) {
    int alarms = 0;
    int undecided = 0;
    int caught = 0;
    for (int i = 0; i < COMPARISONS; i++) {
      Results baseline = simulate(cases, noise, 1);
      Outcome same = GATE.compare(baseline, simulate(cases, noise, 1)).outcome();
      alarms += same == Outcome.FAILED ? 1 : 0;
      undecided += same == Outcome.UNDECIDED ? 1 : 0;
      Comparison slower = GATE.compare(baseline, simulate(cases, noise, 1.15));
      caught += slower.cases().get(0).verdict() == Verdict.SLOWER ? 1 : 0;
    }
    System.out.println(
        cases
            + " cases, noise "
            + noise
            + ": "
            + alarms
            + " alarms, "
            + undecided
            + " undecided, "
            + caught
            + " caught");
    assertThat(alarms).isLessThanOrEqualTo(COMPARISONS * 5 / 100);
    assertThat(caught).isGreaterThanOrEqualTo(COMPARISONS * 9 / 10);
  }

  /** With one case, no other can make the comparison undecided, so passing is likeliest. */
  @ParameterizedTest
  @CsvSource({"1,0.08", "1,0.16", "12,0.08"})
  void aSlowdownThatIsSaidToBeRuledOutRarelyPassesHoweverNoisyTheMachine(int cases, double noise) {
    long passed =
        Stream.generate(() -> GATE.compare(simulate(cases, noise, 1), simulate(cases, noise, 1.15)))
            .limit(COMPARISONS)
            .filter(comparison -> comparison.outcome() == Outcome.PASSED)
            .count();
    // 5%, and two standard errors of this simulation.
    assertThat(passed).isLessThanOrEqualTo(64);
  }

  @Test
  void aCaseIsNotLessDecidedForHavingOthersBesideIt() {
    CaseResult[] many =
        IntStream.range(0, 12)
            .mapToObj(
                i ->
                    result(
                        "case" + i,
                        OUTPUT,
                        IntStream.range(0, 10).mapToObj(n -> fork(n % 2 == 0 ? 1 : 1.25))))
            .toArray(CaseResult[]::new);
    Comparison comparison = GATE.compare(results(many), results(many));

    assertThat(comparison.markdown()).contains("Passed", "1.00 (0.84-1.19) | 1.10");
    assertThat(comparison.cases().get(0).atMost())
        .isEqualTo(GATE.compare(results(many[0]), results(many[0])).cases().get(0).atMost());
  }

  @Test
  void theIntervalEndsWhereWelchsTestDoes() {
    double[] a = {1.0, 1.1, 1.05, 0.97};
    double[] b = {1.2, 1.5, 1.1, 1.3, 1.4, 1.25};
    double p =
        new TTest()
            .tTest(
                DoubleStream.of(a).map(Math::log).toArray(),
                DoubleStream.of(b).map(Math::log).toArray());
    Interval ratio =
        new Timings(DoubleStream.of(b).boxed().toList())
            .over(new Timings(DoubleStream.of(a).boxed().toList()), p);
    assertThat(ratio.low()).isCloseTo(1, Offset.offset(1e-6));
  }

  @ParameterizedTest
  @CsvSource({"0.8,FASTER,PASSED", "1.0,SAME,PASSED", "1.03,SAME,PASSED", "1.08,SLOWER,FAILED"})
  void aChangeCountsFromTheMinimumEffect(double time, Verdict verdict, Outcome outcome) {
    Comparison comparison =
        GATE.compare(results(steady("a", 1, 5, OUTPUT)), results(steady("a", time, 5, OUTPUT)));
    assertThat(comparison.cases().get(0).verdict()).isEqualTo(verdict);
    assertThat(comparison.outcome()).isEqualTo(outcome);
  }

  @Test
  void nothingPassesOnNoEvidence() {
    Results twoForks = results(steady("a", 1, 2, OUTPUT));
    Results wild =
        results(result("a", OUTPUT, DoubleStream.of(0.5, 1, 2).mapToObj(GateTest::fork)));

    assertThat(GATE.compare(twoForks, twoForks).markdown())
        .contains("Undecided", "fewer than 3 forks");
    assertThat(GATE.compare(wild, wild).outcome()).isEqualTo(Outcome.UNDECIDED);
    assertThat(GATE.compare(results(), results()).outcome()).isEqualTo(Outcome.UNDECIDED);
    assertThat(GATE.compare(results(), wild).outcome()).isEqualTo(Outcome.UNDECIDED);
  }

  @Test
  void aMissingOrFailedCaseAndChangedRowsFailHoweverFastTheRestIs() {
    Results baseline = results(steady("a", 1, 5, OUTPUT), steady("b", 1, 5, OUTPUT));
    CaseResult fast = steady("a", 0.5, 5, OUTPUT);
    CaseResult failed = new CaseResult(Case.of("s", "b"), "", 0, null, false, List.of(), "<b>a|b");
    Output other = new Output(10, 1000, 1000, 2, 4, "abd", 1000);

    assertThat(GATE.compare(baseline, results(fast)).markdown()).contains("Failed", "MISSING");
    assertThat(GATE.compare(baseline, results(fast, failed)).markdown())
        .contains("Failed", "\\<b>a\\|b");
    assertThat(GATE.compare(baseline, results(fast, steady("b", 0.5, 1, other))).markdown())
        .contains("Failed", "CHANGED ROWS");
  }

  @Test
  void aCaseThatFailedInTheBaselineIsUndecided() {
    CaseResult fine = steady("a", 1, 5, OUTPUT);
    CaseResult failed =
        new CaseResult(Case.of("s", "b"), "", 0, null, false, List.of(), "no such suite");

    assertThat(
            GATE.compare(results(fine, failed), results(fine, steady("b", 1, 5, OUTPUT)))
                .markdown())
        .contains("Undecided", "1 of 2 cases", "the baseline failed: no such suite")
        .doesNotContain("forks");
  }

  @Test
  void theFirstReleasesJoinIsNotComparedWithTodays() {
    Case join = Case.of("export", "decant-parts").with("query", "join").with(Case.ROWS, 10);
    Results former = results(steady("a", 1, 5, OUTPUT).as(join));
    Results today = results(steady("a", 2, 5, new Output(8, 800, 800, 2, 4, "x", 1000)).as(join));

    assertThat(GATE.compare(former, today).markdown()).contains("Undecided", "another query");
    assertThat(GATE.compare(former, former).outcome()).isEqualTo(Outcome.PASSED);
    assertThat(GATE.compare(today, today).outcome()).isEqualTo(Outcome.PASSED);
  }

  @Test
  void resultsOfOtherProfilesDataOrSizesAreNotComparable() {
    CaseResult any = steady("a", 1, 5, OUTPUT);
    Results baseline = results(any.as(any.subject().with(Case.ROWS, 10)), any);
    Environment where = baseline.environment();
    Results.Method quick = new Results.Method("quick", 1, "case", 0, 0, 1, 3);
    Map.of(
            "profile:  to quick",
            new Results(1, "", 0, true, quick, Results.GENERATED, where, List.of(any)),
            "data: generated to table t",
            new Results(1, "", 0, true, baseline.method(), "table t", where, List.of(any)),
            "size: s/a rows=10 to s/a rows=20",
            results(any, any.as(any.subject().with(Case.ROWS, 20))),
            "no case in common",
            results(steady("b", 1, 5, OUTPUT)))
        .forEach(
            (reason, candidate) ->
                assertThatThrownBy(() -> GATE.compare(baseline, candidate))
                    .hasMessageContainingAll("not comparable", reason));
  }

  @Test
  void sizesAndSplitsAreReportedWithoutFailing() {
    Output other = new Output(10, 1000, 2000, 2, 1, "abc", 1000);
    assertThat(
            GATE.compare(results(steady("a", 1, 5, OUTPUT)), results(steady("a", 1, 5, other)))
                .markdown())
        .contains("Passed", "size 1.0 KB to 2.0 KB", "splits 4 to 1");
  }

  @Test
  void settingsMayDifferButHardwareOnlyWhenAllowed() {
    List<CaseResult> cases = List.of(steady("a", 1, 5, OUTPUT));
    Results baseline = results(2, Map.of(), cases);
    Results larger = results(4, Map.of(), cases);

    assertThat(GATE.compare(baseline, results(2, Map.of("spark.x", "1"), cases)).markdown())
        .contains("Passed", "spark.x: unset to 1");
    assertThatThrownBy(() -> GATE.compare(baseline, larger))
        .hasMessageContaining("--allow-other-hardware");
    assertThat(new Gate(0.05, true).compare(baseline, larger).markdown())
        .contains("Passed", "hardware: ");
  }

  /**
   * Each JVM has a speed of its own, each iteration is as noisy again, and one iteration in twenty
   * is disturbed by up to 30%. Only the first case is slowed down.
   */
  private Results simulate(int cases, double noise, double slowdown) {
    return results(
        IntStream.range(0, cases)
            .mapToObj(
                i ->
                    result(
                        "case" + i,
                        OUTPUT,
                        Stream.generate(() -> noisyFork(i == 0 ? slowdown : 1, noise))
                            .limit(RECOMMENDED_FORKS)))
            .toArray(CaseResult[]::new));
  }

  private Fork noisyFork(double seconds, double noise) {
    double own = seconds * Math.exp(noise * random.nextGaussian());
    return fork(
        DoubleStream.generate(
                () ->
                    own
                        * Math.exp(noise * random.nextGaussian())
                        * (random.nextInt(20) == 0 ? 1 + random.nextDouble(0.3) : 1))
            .limit(5)
            .toArray());
  }

  private static Fork fork(double... seconds) {
    return new Fork(
        0,
        true,
        List.of(),
        DoubleStream.of(seconds).mapToObj(s -> new Sample(s, 0, 0, 0, 0, 0)).toList());
  }

  private static CaseResult steady(String name, double seconds, int forks, Output output) {
    return result(
        name, output, IntStream.range(0, forks).mapToObj(i -> fork(seconds * (1 + i * 0.002))));
  }

  private static CaseResult result(String name, Output output, Stream<Fork> forks) {
    return new CaseResult(Case.of("s", name), "", 2, output, true, forks.toList(), null);
  }

  private static Results results(CaseResult... cases) {
    return results(2, Map.of(), List.of(cases));
  }

  private static Results results(int cores, Map<String, String> settings, List<CaseResult> cases) {
    Environment.Hardware hardware = new Environment.Hardware("cpu", "arch", cores, 1L << 34);
    Environment where =
        new Environment("local", hardware, cores, "", "", "", "", "ext4", 1, "", "", settings);
    return new Results(
        1,
        "",
        0,
        true,
        new Results.Method("", 1, "case", 0, 0, 1, 3),
        Results.GENERATED,
        where,
        cases);
  }
}
