package dev.decant.bench.cli;

import dev.decant.Sizes;
import dev.decant.UsageException;
import dev.decant.bench.results.Results;
import dev.decant.bench.results.ResultsFile;
import dev.decant.bench.run.Harness;
import dev.decant.bench.run.RunRequest;
import dev.decant.bench.suite.LoadSuite;
import dev.decant.bench.suite.Profile;
import dev.decant.bench.suite.Suite;
import dev.decant.bench.suite.Suites;
import dev.decant.bench.suite.split.SplitSuite;
import dev.decant.bench.suite.start.StartSuite;
import dev.decant.bench.workload.OwnSource;
import dev.decant.command.CommonOptions;
import dev.decant.command.LoginOptions;
import dev.decant.command.SourceOptions;
import dev.decant.command.Terminal;
import dev.decant.engine.Engine;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say what to measure, and where. */
final class RunOptions {
  /** About a row of the reference table, as text. */
  private static final int ROW_BYTES = 250;

  enum Cluster {
    LOCAL,
    EMBEDDED
  }

  @Option(
      names = "--suite",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "NAME",
      description =
          "export, codec, split, avro, source, start, storage or load. Default: the profile's.")
  List<String> suites = new ArrayList<>();

  @Option(
      names = "--profile",
      paramLabel = "P",
      description =
          "smoke, quick, plan, backtest, tenfold, reference, queries, source, start, full, gate, or the path of a file like those in conf/bench.")
  @Nullable String profile;

  @Option(
      names = "--set",
      paramLabel = "K=V",
      description = "Changes a setting of the profile, such as export.rows=5000000.")
  List<String> overrides = new ArrayList<>();

  @Option(
      names = "--case",
      paramLabel = "REGEX",
      description = "Only the cases whose id holds this.")
  @Nullable Pattern only;

  @Option(
      names = "--forks",
      paramLabel = "N",
      description = "JVMs for each case. Default: the profile's.")
  @Nullable Integer forks;

  @Option(
      names = "--cluster",
      paramLabel = "C",
      description = "local (the default), or embedded to start HDFS and Spark on this machine.")
  Cluster cluster = Cluster.LOCAL;

  @Option(
      names = "--dir",
      paramLabel = "URI",
      description = "The storage to measure. The run makes a folder there, and removes it.")
  @Nullable String dir;

  @Option(
      names = "--hadoop-lzo",
      split = ",",
      hideParamSyntax = true,
      paramLabel = "JARS",
      description = "Your own hadoop-lzo, as a rival in the split suite.")
  List<Path> hadoopLzo = new ArrayList<>();

  @Option(
      names = "--baseline",
      paramLabel = "DIR",
      description = "Another checkout or package of Decant, as a rival in the start suite.")
  @Nullable Path baseline;

  @Option(
      names = "--url",
      paramLabel = "JDBC_URL",
      description = "A database in which the load suite may make tables.")
  @Nullable String url;

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Mixin private final LoginOptions login = new LoginOptions();
  @Mixin private final SourceOptions source = new SourceOptions();

  @Option(
      names = "--sample",
      paramLabel = "SIZE",
      description =
          "How much of your own source to read, as text. Default: the profile's largest size.")
  @Nullable String sample;

  /** Runs the harness. Wrong usage is refused before anything starts. */
  List<Results> run(
      List<Harness.Entry> entries,
      String defaultProfile,
      CommonOptions common,
      Terminal terminal,
      Engine engine)
      throws IOException {
    Profile chosen =
        Profile.load(
            profile == null ? defaultProfile : profile, CommonOptions.pairs("--set", overrides));
    if (cluster == Cluster.EMBEDDED
        && (dir != null || common.settings().containsKey("spark.master"))) {
      throw new UsageException(
          "--cluster embedded has its own master and storage. Drop --master and --dir.");
    }
    for (Harness.Entry entry : entries) {
      ResultsFile.checkUnused(entry.out());
      Files.createDirectories(entry.out().toAbsolutePath().getParent());
    }
    List<String> names = new ArrayList<>(suites.isEmpty() ? chosen.list("suites") : suites);
    if (url != null && suites.isEmpty()) {
      names.add("load");
    }
    List<Suite> selected = names.stream().map(Suites::named).distinct().toList();
    RunRequest.OwnData own = ownData(chosen.mostRows(selected), common, engine);
    Map<String, String> options = suiteOptions();
    if (own != null) {
      options.put(OwnSource.ARGUMENTS, OwnSource.pack(sourceArguments()));
    }
    RunRequest request =
        new RunRequest(
            chosen,
            method(chosen),
            selected,
            only == null ? Pattern.compile(chosen.text("cases")) : only,
            cluster == Cluster.EMBEDDED,
            dir,
            options,
            own);
    PrintStream log =
        common.isVerbose() ? System.err : new PrintStream(OutputStream.nullOutputStream());
    return new Harness(request, terminal, log).run(entries, engine.sparkSettings());
  }

  private Results.Method method(Profile chosen) {
    String forkPer = chosen.text("fork.per");
    if (!forkPer.matches("case|query|suite|run")) {
      throw new UsageException("In the profile, fork.per is case, query, suite or run.");
    }
    if (forks != null && forks < 1) {
      throw new UsageException("--forks must be 1 or more.");
    }
    return new Results.Method(
        chosen.name(),
        forks == null ? chosen.number("forks", 1) : forks,
        forkPer,
        chosen.number("fork.warmup.seconds", 0),
        chosen.text("fork.heap").isEmpty() ? 0 : Sizes.parse(chosen.text("fork.heap")),
        chosen.number("warmups", 0),
        chosen.number("iterations", 1));
  }

  private Map<String, String> suiteOptions() throws IOException {
    Map<String, String> options = new HashMap<>();
    if (url != null) {
      options.put(LoadSuite.URL, url);
      Optional.ofNullable(login.user()).ifPresent(user -> options.put(LoadSuite.USER, user));
      Optional.ofNullable(login.password())
          .ifPresent(password -> options.put(LoadSuite.PASSWORD, password));
    }
    if (baseline != null) {
      options.put(StartSuite.BASELINE, baseline.toRealPath().toString());
    }
    for (Path jar : hadoopLzo) {
      options.merge(SplitSuite.HADOOP_LZO, jar.toRealPath().toString(), (a, b) -> a + "," + b);
    }
    return options;
  }

  private RunRequest.@Nullable OwnData ownData(long mostRows, CommonOptions common, Engine engine)
      throws IOException {
    if (source.describe().isEmpty()) {
      if (sample != null) {
        throw new UsageException("--sample needs a source, such as --table T or --from PATH.");
      }
      source.checkUnused();
      return null;
    }
    long bytes = sample == null ? mostRows * ROW_BYTES : Sizes.parse(sample);
    // This refuses wrong usage, and gives Spark the settings of --hiveconf.
    source.source(common, engine);
    return new RunRequest.OwnData(source.describe().get(), bytes);
  }

  /** The options as the user gave them, from which a fork or a command builds the same source. */
  private List<String> sourceArguments() {
    Set<String> wanted = new HashSet<>(List.of("--conf", "--master", "--time-zone", "--warehouse"));
    wanted.addAll(CommandSpec.forAnnotatedObject(new SourceOptions()).optionsMap().keySet());
    List<String> arguments = new ArrayList<>();
    for (OptionSpec option : command.options()) {
      String name = option.longestName();
      for (String value :
          wanted.contains(name) ? option.originalStringValues() : List.<String>of()) {
        arguments.add(name + "=" + value);
      }
    }
    return arguments;
  }
}
