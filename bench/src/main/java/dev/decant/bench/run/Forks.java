package dev.decant.bench.run;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.decant.bench.results.Case;
import dev.decant.bench.results.Fork;
import dev.decant.bench.results.Sample;
import dev.decant.command.Failures;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Has JMH run one fork, and hands over each case as soon as it ends. */
final class Forks {
  private static final ObjectMapper JSON = new ObjectMapper();

  interface Listener {
    /** A case has run in this fork. The note is that of its last iteration. */
    void finished(Case subject, Fork fork, ForkPlan.Note note, List<IterationResult> jmh)
        throws IOException;

    void crashed(Case subject, String reason) throws IOException;
  }

  private final ForkPlan plan;
  private final Listener listener;
  private final List<IterationResult> iterations = new ArrayList<>();

  private Forks(ForkPlan plan, Listener listener) {
    this.plan = plan;
    this.listener = listener;
  }

  /**
   * The fork gets this JVM's options, and so under spark-submit the driver's memory, unless {@code
   * heapBytes} is above 0.
   */
  static void run(ForkPlan plan, Build build, long heapBytes, Listener listener, PrintStream log)
      throws IOException {
    Path notes = Path.of(plan.notes());
    Path planFile = notes.resolveSibling("plan.json");
    Files.deleteIfExists(notes);
    JSON.writeValue(planFile.toFile(), plan);
    System.setProperty("java.class.path", build.classPath());
    Options options =
        new OptionsBuilder()
            .include(ForkBenchmark.class.getName())
            .param("planFile", planFile.toString())
            .forks(1)
            .jvmArgsAppend(heapBytes == 0 ? new String[0] : fixedHeap(heapBytes))
            .warmupIterations(0)
            .measurementIterations(plan.cases().size() * plan.iterationsPerCase())
            .timeUnit(TimeUnit.SECONDS)
            .timeout(TimeValue.days(1))
            .shouldFailOnError(true)
            .build();
    Forks fork = new Forks(plan, listener);
    ForkOutput output = new ForkOutput(log, fork::iterated);
    String reason = "";
    try {
      new Runner(options, output).run();
    } catch (RunnerException e) {
      reason = output.firstProblem().orElse(Failures.message(e));
    }
    output.rethrow();
    for (int i = fork.iterations.size() / plan.iterationsPerCase(); i < plan.cases().size(); i++) {
      listener.crashed(plan.cases().get(i), "Its fork ended early. " + reason);
    }
  }

  /** A heap that grows has its new pages mapped in whichever run happens to reach them. */
  private static String[] fixedHeap(long bytes) {
    return new String[] {"-Xms" + bytes, "-Xmx" + bytes, "-XX:+AlwaysPreTouch"};
  }

  private void iterated(IterationResult result) throws IOException {
    iterations.add(result);
    int end = iterations.size();
    if (end % plan.iterationsPerCase() != 0) {
      return;
    }
    List<String> lines = Files.readAllLines(Path.of(plan.notes()));
    int firstCounted = end - plan.iterations();
    List<Double> warmups = new ArrayList<>();
    List<Sample> samples = new ArrayList<>();
    for (int i = firstCounted - plan.warmups(); i < end; i++) {
      double seconds = iterations.get(i).getPrimaryResult().getScore();
      if (i < firstCounted) {
        warmups.add(seconds);
      } else {
        samples.add(
            JSON.readValue(lines.get(i), ForkPlan.Note.class).sample().withSeconds(seconds));
      }
    }
    ForkPlan.Note note = JSON.readValue(lines.get(end - 1), ForkPlan.Note.class);
    int index = end / plan.iterationsPerCase() - 1;
    listener.finished(
        plan.cases().get(index),
        new Fork(note.startupSeconds(), index == 0, warmups, samples),
        note,
        List.copyOf(iterations.subList(firstCounted, end)));
  }
}
