package dev.decant.bench.run;

import dev.decant.UsageException;
import dev.decant.bench.results.Case;
import dev.decant.bench.results.Environment;
import dev.decant.bench.results.Fork;
import dev.decant.bench.results.Results;
import dev.decant.bench.results.SampleOfSource;
import dev.decant.bench.suite.Scope;
import dev.decant.bench.suite.Suites;
import dev.decant.bench.suite.start.StartSuite;
import dev.decant.bench.workload.Sampling;
import dev.decant.bench.workload.TrialContext;
import dev.decant.command.Terminal;
import dev.decant.engine.Engine;
import java.io.IOException;
import java.io.PrintStream;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.results.IterationResult;

/** Makes the input, and then runs the cases in rounds of one fork each. */
public final class Harness {
  /** A build to measure, and the file for its results. */
  public record Entry(Build build, java.nio.file.Path out) {}

  private record Prepared(
      List<Case> cases, Environment environment, @Nullable SampleOfSource sample) {}

  private static final String COMMAND_RUNS = "start.iterations";

  private final Instant started = Instant.now();
  private final RunRequest request;
  private final Terminal terminal;
  private final PrintStream log;

  /** {@code log} gets what the forks print. */
  public Harness(RunRequest request, Terminal terminal, PrintStream log) {
    this.request = request;
    this.terminal = terminal;
    this.log = log;
  }

  /** Measures each build on the same input, and returns their results in the same order. */
  public List<Results> run(List<Entry> entries, Map<String, String> sparkSettings)
      throws IOException {
    for (Entry entry : request.own() == null ? List.<Entry>of() : entries) {
      entry.build().requireSamplesInPlace();
    }
    try (Testbed testbed = new Testbed()) {
      terminal.progress().update("Starting", 0, 0);
      Path folder = testbed.open(request, sparkSettings);
      Prepared prepared = prepare(testbed, folder);
      List<Recorder> recorders = new ArrayList<>();
      for (Entry entry : entries) {
        recorders.add(
            new Recorder(
                entry.out(),
                terminal.secrets(),
                started,
                prepared.cases(),
                request.method(),
                request.own() == null ? Results.GENERATED : request.own().description(),
                prepared.sample(),
                prepared.environment().ofBuild(entry.build().version(), entry.build().commit())));
      }
      Countdown countdown =
          new Countdown(prepared.cases(), request.method().forks() * entries.size(), terminal);

      // Machines drift, so every case has one fork before any has two, and builds swap places.
      for (int round = 0; round < request.method().forks(); round++) {
        for (List<Case> group : groups(prepared.cases())) {
          for (int turn = 0; turn < entries.size(); turn++) {
            int i = round % 2 == 0 ? turn : entries.size() - 1 - turn;
            fork(group, entries.get(i).build(), testbed, folder, recorders.get(i), countdown);
          }
        }
      }
      List<Results> results = new ArrayList<>();
      for (Recorder recorder : recorders) {
        results.add(recorder.save(true));
      }
      return results;
    }
  }

  /** Makes all input in a Spark of its own, so that no fork is warmed or slowed by that. */
  private Prepared prepare(Testbed testbed, Path folder) throws IOException {
    Map<String, String> settings = testbed.settings(Build.running(), request.own() != null);
    ForkSpark spark = new ForkSpark(settings);
    try {
      TrialContext context =
          new TrialContext(folder, Engine.hadoopConf(settings), spark, request.options());
      context.storage().createFolder(folder);
      Environment environment = Probe.environment(testbed.name(), context, testbed.givenSettings());
      RunRequest.OwnData own = request.own();
      Sampling sampling =
          own == null
              ? null
              : Sampling.of(own.bytes(), request.profile().mostRows(request.suites()), context);
      SampleOfSource sample = sampling == null ? null : sampling.describe();
      if (sample != null) {
        terminal.say("Sample: " + sample.description());
      }
      Scope scope =
          new Scope(
              request.profile(),
              environment.sparkCores(),
              context.storage().isLocal() && CoreLimit.isLocal(settings),
              sampling,
              request.options());
      List<Case> cases =
          request.suites().stream()
              .flatMap(suite -> suite.cases(scope).stream())
              .filter(subject -> request.only().matcher(subject.id()).find())
              .distinct()
              .toList();
      if (cases.isEmpty()) {
        throw new UsageException("No case is left to run. Check --suite, --case and the profile.");
      }
      terminal.say(
          "Making the input of "
              + Terminal.count(cases.size(), "case")
              + " in "
              + folder.getParent());
      for (int i = 0; i < cases.size(); i++) {
        terminal.progress().update("Making input", i, cases.size());
        Suites.named(cases.get(i).suite()).trial(cases.get(i), context);
      }
      return new Prepared(cases, environment, sample);
    } finally {
      spark.stop();
      releaseEmbeddedMetastore();
    }
  }

  /** Derby opens in one process at a time, and the forks need the user's tables. */
  private static void releaseEmbeddedMetastore() {
    try {
      DriverManager.getConnection("jdbc:derby:;shutdown=true").close();
    } catch (SQLException expected) {
      // That is how Derby reports that it has shut down, or was never started.
    }
  }

  /** The cases that share a fork. */
  private Collection<List<Case>> groups(List<Case> cases) {
    Map<String, List<Case>> groups = new LinkedHashMap<>();
    for (Case subject : cases) {
      String key =
          switch (request.method().forkPer()) {
            case "case" -> subject.id();
            case "query" -> subject.suite() + subject.params().get("query");
            case "suite" -> subject.suite();
            // A fork's Spark would keep an embedded metastore from the commands.
            default -> isCommand(subject) ? subject.suite() : "";
          };
      groups
          .computeIfAbsent(key + subject.params().get(Case.CORES), unused -> new ArrayList<>())
          .add(subject);
    }
    return groups.values();
  }

  private static boolean isCommand(Case subject) {
    return subject.suite().equals(StartSuite.NAME);
  }

  private void fork(
      List<Case> group,
      Build build,
      Testbed testbed,
      Path folder,
      Recorder recorder,
      Countdown countdown)
      throws IOException {
    for (Case subject : group) {
      if (build.mistakes(subject)) {
        recorder.fail(subject, "This build is too old to have that query.");
      }
    }
    group.stream().filter(recorder::hasFailed).forEach(countdown::skipped);
    List<Case> cases = group.stream().filter(subject -> !recorder.hasFailed(subject)).toList();
    if (cases.isEmpty()) {
      return;
    }
    Map<String, String> settings = testbed.settings(build, request.own() != null);
    String cores = cases.get(0).params().get(Case.CORES);
    // Every command is a new JVM, so there is nothing to warm.
    boolean commands = isCommand(cases.get(0));
    int runs =
        request.profile().text(COMMAND_RUNS).isEmpty() || !commands
            ? 0
            : request.profile().number(COMMAND_RUNS, 1);
    ForkPlan plan =
        new ForkPlan(
            cases,
            commands ? 0 : request.method().forkWarmupSeconds(),
            runs > 0 ? 0 : request.method().warmups(),
            runs > 0 ? runs : request.method().iterations(),
            folder.toString(),
            cores == null ? settings : CoreLimit.limit(settings, Integer.parseInt(cores)),
            request.options(),
            testbed.localFolder().resolve("notes.jsonl").toString());
    Forks.Listener listener =
        new Forks.Listener() {
          @Override
          public void finished(
              Case subject, Fork fork, ForkPlan.Note note, List<IterationResult> jmh)
              throws IOException {
            // A case that Ctrl-C cut short has not failed.
            if (!ShutdownHookManager.get().isShutdownInProgress()) {
              recorder.add(subject, fork, note, jmh);
              countdown.finished(subject, recorder.hasFailed(subject) ? null : fork);
            }
          }

          @Override
          public void crashed(Case subject, String reason) throws IOException {
            if (ShutdownHookManager.get().isShutdownInProgress()) {
              throw new IOException("Interrupted");
            }
            recorder.fail(subject, reason);
            countdown.finished(subject, null);
          }
        };
    Forks.run(plan, build, commands ? 0 : request.method().forkHeapBytes(), listener, log);
  }
}
