package dev.decant.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.decant.bench.results.CaseResult;
import dev.decant.bench.results.Results;
import dev.decant.bench.results.ResultsFile;
import dev.decant.testing.Outcome;
import dev.decant.testing.Program;
import dev.decant.testing.Temp;
import dev.decant.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchIT {
  private static final Path JAR = Program.ROOT.resolve("bench/target/decant-bench.jar");
  private static final String ONE_QUICK_CASE = "codec/compress codec=lzo";

  @TempDir Path cwd;
  @TempDir Path tmp;

  @Test
  void everySuiteRunsOnTheEmbeddedCluster() throws Exception {
    Path port = Program.ROOT.resolve("codecs/target/hadoop-lzo-port");
    String jars =
        Temp.names(port).stream().map(name -> port + "/" + name).collect(Collectors.joining(","));
    Outcome outcome =
        bench(
                "run",
                "--profile",
                "smoke",
                "--cluster",
                "embedded",
                "--hadoop-lzo",
                jars,
                "--out",
                "r.json",
                "--conf",
                "spark.executor.extraJavaOptions=" + Program.QUICK_JVM,
                "--url",
                TestDatabase.postgres().url())
            .await()
            .succeeds();

    Results results = ResultsFile.read(cwd.resolve("r.json"));
    assertThat(results.complete()).isTrue();
    assertThat(results.environment().fileSystem()).isEqualTo("hdfs");
    assertThat(results.environment().replication()).isEqualTo(3);
    assertThat(results.cases().stream().map(result -> result.subject().suite()).distinct())
        .containsExactly("export", "codec", "split", "avro", "source", "storage", "load");
    assertThat(splits(results, "ordinary-gzip")).isEqualTo(1);
    assertThat(splits(results, "lzo")).isGreaterThan(1);
    assertThat(splits(results, "hadoop-lzo")).isGreaterThan(1);
    assertThat(outcome.out()).contains("| export ", "insert-overwrite", "page cache");
    assertThat(outcome.err()).contains("min left").doesNotContain("WARN", "INFO");

    JsonNode jmh = new ObjectMapper().readTree(cwd.resolve("r.jmh.json").toFile());
    assertThat(jmh).hasSize(results.cases().size());
    assertThat(jmh.get(0).at("/primaryMetric/rawData/0/0").asDouble())
        .isEqualTo(results.cases().get(0).forks().get(0).samples().get(0).seconds());
    List<String> csv = Files.readAllLines(cwd.resolve("r.csv"));
    assertThat(csv).hasSize(results.cases().size() + 1);
    assertThat(csv.stream().map(line -> line.split(",", -1).length).distinct()).hasSize(1);
    assertThat(Temp.names(cwd)).containsExactly("r.csv", "r.jmh.json", "r.json");
    assertThat(Temp.names(tmp)).noneMatch(name -> name.startsWith(".decant"));

    bench("compare", "r.json", "r.json").await().fails(1, "");

    for (String job : List.of("export", "avro", "compress")) {
      Outcome plan =
          bench("plan", "r.json", "--job", job, "--daily=2TB", "--deadline=1h", "--out=p.html")
              .await();
      assertThat(plan.succeeds().out())
          .contains("the embedded cluster", "No verdict", "--profile plan --cluster embedded");
    }
  }

  @Test
  void forksInheritWhatSparkSubmitWasGivenAndNoSecretIsSaved() throws Exception {
    Files.writeString(cwd.resolve("mine.csv"), "id,name\n" + "7,\"a, b\"\n".repeat(500));
    List<Object> command =
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "@" + Program.ROOT.resolve("conf/jvm.options"),
            Program.QUICK_JVM,
            "-Xmx777m",
            "-cp",
            Program.ROOT.resolve("spark35/target/jars") + "/*",
            "org.apache.spark.deploy.SparkSubmit",
            "--master=local[3]",
            "--conf=spark.ui.enabled=false",
            "--conf=spark.sql.files.maxRecordsPerFile=100",
            "--conf=spark.hadoop.fs.s3a.secret.key=hush",
            JAR,
            "bench",
            "run",
            "--profile=smoke",
            "--suite=export",
            "--case=spark-csv|driver|decant-single",
            "--from=mine.csv",
            "--from-schema=id INT, name STRING",
            "--dir=" + tmp,
            "--warehouse=" + tmp,
            "--out=r.json",
            "--verbose");
    Outcome outcome = new Program(cwd, Map.of(), command).await().succeeds();

    Results results = ResultsFile.read(cwd.resolve("r.json"));
    assertThat(results.workload()).isEqualTo("mine.csv");
    assertThat(results.environment().spark()).startsWith("3.5");
    assertThat(results.cases()).hasSize(3).allMatch(result -> result.cores() == 3);
    assertThat(results.find("export/spark-csv query=table rows=500").get().output().files())
        .isGreaterThanOrEqualTo(5);
    assertThat(cwd.resolve("r.jmh.json")).content().contains("-Xmx777m").doesNotContain("hush");
    assertThat(cwd.resolve("r.json")).content().contains("s3a.secret.key").doesNotContain("hush");
    assertThat(outcome.err() + outcome.out()).doesNotContain("hush");
    assertThat(tmp).isEmptyDirectory();
  }

  @Test
  @Tag("sweep")
  void forksAndWholeCommandsReadASampleOfATableInTheUsersEmbeddedMetastore() throws Exception {
    String create =
        "CREATE TABLE t STORED AS TEXTFILE AS SELECT id, 'some text' AS s FROM range(50000)";
    Program.decant(cwd, Map.of(), "sql", "--warehouse=w", "-e", create).await().succeeds();
    String run =
        "run --warehouse=w --profile=backtest --table=t --where=id>5 --sample=400KB --out=r.json"
            + " --set=start.rows=1000,20000 --set=export.rows=1000 --set=start.iterations=1 --set=fork.per=run"
            + " --set=fork.warmup.seconds=0 --set=warmups=0 --set=iterations=1 --set=storage.stream.size=1MB";

    assertThat(bench((Object[]) run.split(" ")).await().succeeds().out())
        .contains("that the job reads from default.t");
    assertThat(bench("backtest", "r.json").await().out())
        .contains("start/decant command=export query=table", "cold start");
  }

  @Test
  void aStoppedRunKeepsItsFinishedCasesAndClearsUp() throws Exception {
    Program run =
        bench(
            "run",
            "--profile",
            "smoke",
            "--case",
            ONE_QUICK_CASE,
            "--forks",
            1000,
            "--out",
            "r.json");
    run.awaitWhileAlive(() -> Files.exists(cwd.resolve("r.jmh.json")));
    run.process().destroy();
    run.await();

    Results results = ResultsFile.read(cwd.resolve("r.json"));
    assertThat(results.complete()).isFalse();
    assertThat(results.cases().get(0).output().rows()).isEqualTo(5000);
    assertThat(Temp.names(tmp)).noneMatch(name -> name.startsWith(".decant"));
    bench("run", "--out", "r.json").await().fails(2, "exists");
  }

  @Test
  void twoBuildsTakeTurnsAndOtherCasesAreNotComparable() throws Exception {
    Path copy = Files.copy(JAR, tmp.resolve("other.jar"));
    Outcome outcome =
        bench(
                "compare",
                copy,
                Program.ROOT,
                "--profile",
                "smoke",
                "--case",
                ONE_QUICK_CASE,
                "--forks",
                2,
                "--set",
                "fork.heap=300MB",
                "--out",
                "r.json")
            .await();
    assertThat(outcome.fails(1, "[4/4").out()).contains("Undecided", "| " + ONE_QUICK_CASE);
    assertThat(ResultsFile.read(cwd.resolve("r.baseline.json")).cases().get(0).forks()).hasSize(2);
    assertThat(ResultsFile.read(cwd.resolve("r.json")).method().forkHeapBytes())
        .isEqualTo(300_000_000);
    assertThat(cwd.resolve("r.baseline.jmh.json"))
        .content()
        .contains("-Xms300000000", "-Xmx300000000");

    Files.writeString(
        cwd.resolve("less.json"), Files.readString(cwd.resolve("r.json")).replace("lzo", "lz4"));
    assertThat(bench("compare", "r.json", "less.json").await().fails(1, "not comparable").out())
        .isEmpty();
  }

  @Test
  @Tag("sweep")
  void theRivalsOfLocalDiskAndFewerCores() throws Exception {
    Files.writeString(
        cwd.resolve("p.properties"),
        "forks=1\nwarmups=0\niterations=1\nfork.per=run\nexport.rows=1000\nload.rows=1000\nexport.queries=all\n");
    bench(
            "run",
            "--profile",
            "p.properties",
            "--suite",
            "export,load",
            "--url",
            TestDatabase.mariadb().url(),
            "--out",
            "r.json")
        .await()
        .succeeds();

    Results results = ResultsFile.read(cwd.resolve("r.json"));
    assertThat(results.cases())
        .map(CaseResult::id)
        .contains(
            "export/duckdb query=join rows=1000",
            "load/client-loop mode=mysql rows=1000",
            "load/spark-jdbc-upsert mode=mysql rows=1000");
    assertThat(results.find("export/decant-parts cores=1 query=table rows=1000").get().cores())
        .isEqualTo(1);
  }

  private Program bench(Object... args) throws Exception {
    List<Object> all = new ArrayList<>(List.of("bench"));
    all.addAll(List.of(args));
    String options = Program.QUICK_JVM + " -Djava.io.tmpdir=" + tmp;
    return Program.decant(
        cwd, Map.of("DECANT_JAVA_OPTS", options, "HOME", tmp.toString()), all.toArray());
  }

  private static int splits(Results results, String layout) {
    return results.find("split/" + layout + " rows=20000 split=200KB").get().output().splits();
  }
}
