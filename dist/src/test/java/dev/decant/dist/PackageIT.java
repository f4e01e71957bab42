package dev.decant.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.decant.testing.Outcome;
import dev.decant.testing.Program;
import dev.decant.testing.Temp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The unpacked package, run through a link, with a JDK and no Maven. */
class PackageIT {
  /** The whole PATH: the system's own tools, Java and a link to the launcher. */
  private static final Path BIN = Temp.folder("bin");

  @TempDir Path home;

  @BeforeAll
  static void install() throws IOException {
    for (String tool : Temp.names(Path.of("/bin"))) {
      if (!tool.matches("mvn.*|java|decant")) {
        Files.createSymbolicLink(BIN.resolve(tool), Path.of("/bin", tool));
      }
    }
    Files.createSymbolicLink(
        BIN.resolve("java"), Path.of(System.getProperty("java.home"), "bin", "java"));
    Files.createSymbolicLink(
        BIN.resolve("decant"), BIN.relativize(Unpacked.HOME.resolve("bin/decant")));
  }

  /** So it can lie in a read-only folder, which a test that runs as root could not show. */
  @AfterEach
  void nothingWasWrittenInThePackage() throws IOException {
    assertThat(Program.run("find", Unpacked.HOME, "-cnewer", Unpacked.STAMP).succeeds().out())
        .isEmpty();
  }

  @Test
  void theDemoRunsAndLeavesOnlyItsWarehouse() throws Exception {
    assertThat(decant("demo", "--rows", 1000).succeeds().err())
        .contains("Exported 1,000 rows", "SerDe reads 1,000 rows")
        .doesNotContain("WARN", "INFO", "SLF4J", "Building");
    assertThat(home.resolve(".decant/demo/movements.csv")).content().hasLineCount(1001);

    Outcome query = decant("sql", "-e", "SELECT count(*) FROM demo.stock_movements").succeeds();
    assertThat(query.out()).isEqualTo("1000\n");
    assertThat(query.err()).isEmpty();
    assertThat(Temp.names(home)).containsExactly(".decant");
  }

  @Test
  void aLinkToTheFolderOfTheLauncherFindsThePackage() throws Exception {
    Path folder = Files.createSymbolicLink(home.resolve("tools"), Unpacked.HOME.resolve("bin"));
    Program help = new Program(home, Map.of(), List.of(folder.resolve("decant"), "--help"));
    assertThat(help.await().succeeds().out()).contains("export");
  }

  @Test
  @Tag("sweep")
  void theSmokeBenchmarkRuns() throws Exception {
    decant("bench", "run", "--profile", "smoke", "--out", "smoke.json").succeeds();
    assertThat(home.resolve("smoke.json")).content().contains("\"export\"", "\"avro\"");
  }

  /** Java 17 leaves out of an archive the jars whose path holds a space, as the package's does. */
  @Test
  @Tag("sweep")
  void aJobStartsFromAnArchiveOutsideThePackage() throws Exception {
    Map<String, String> environment =
        Map.of(
            "HOME",
            home.toString(),
            "XDG_CACHE_HOME",
            home.toString(),
            "DECANT_JAVA_OPTS",
            "-Xlog:class+load:file=loaded");
    Path launcher = BIN.resolve("decant");
    new Program(home, environment, List.of(launcher, "warm-up")).await().succeeds();
    Outcome job =
        new Program(
                home,
                environment,
                List.of(
                    launcher,
                    "sql",
                    "-e",
                    "CREATE TABLE t STORED AS TEXTFILE AS SELECT 1 AS n; SELECT * FROM t"))
            .await();
    assertThat(job.succeeds().out()).isEqualTo("1\n");
    assertThat(home.resolve(".decant/tables/t")).isDirectory();
    assertThat(Files.readAllLines(home.resolve("loaded")))
        .filteredOn(line -> line.contains(" org.apache.spark.SparkContext source:"))
        .singleElement()
        .asString()
        .contains("shared objects file");
  }

  /** At such a path, bin/class-archive must leave these out. */
  @Test
  void onlyTheKnownJarsSealTheirPackages() throws IOException {
    for (String name : Temp.names(Unpacked.HOME.resolve("jars"))) {
      try (JarFile jar = new JarFile(Unpacked.HOME.resolve("jars").resolve(name).toFile())) {
        ZipEntry manifest = jar.getEntry(JarFile.MANIFEST_NAME);
        if (manifest != null && !name.matches("(derby|jts|xz)-.*")) {
          assertThat(jar.getInputStream(manifest))
              .as(name)
              .asString(UTF_8)
              .doesNotContain("Sealed: true");
        }
      }
    }
  }

  @Test
  void bothJarsKnowTheirVersion() throws Exception {
    String version = "decant " + Unpacked.VERSION;
    assertThat(decant("--version").succeeds().lines()).containsExactly(version);
    assertThat(decant("bench", "--version").succeeds().out()).startsWith(version + ", commit");
  }

  @Test
  void hasItsSettingsAndManual() {
    for (String file :
        List.of("conf/yarn.conf", "conf/bench/smoke.properties", "docs/running.md", "LICENSE")) {
      assertThat(Unpacked.HOME.resolve(file)).hasSameTextualContentAs(Program.ROOT.resolve(file));
    }
  }

  @Test
  void theCompletionScriptIsTheOneThatTheCommandPrints() throws Exception {
    assertThat(Unpacked.HOME.resolve("completion/decant"))
        .hasContent(decant("completion").succeeds().out());
  }

  @ParameterizedTest
  @ValueSource(strings = {"bash", "zsh"})
  void aShellCompletesCommandsOptionsAndValues(String shell) throws Exception {
    Map<String, String> completions =
        Map.of(
            "expo", "export",
            "export --partition-b", "export --partition-by",
            "avro --for imp", "avro --for impala",
            "bench com", "bench compare",
            "bench plan --dead", "bench plan --deadline",
            "bench run --prof", "bench run --profile");
    StringBuilder keys = new StringBuilder("source \"$SCRIPT\"\n");
    keys.append("decant() { echo \"$*\" >>typed; }\n");
    completions.keySet().forEach(typed -> keys.append("decant " + typed + "\t\n"));
    Files.writeString(home.resolve("keys"), keys + "exit\n");

    String interactive = shell.equals("bash") ? "bash --norc -i" : "zsh -f -i";
    new Program(
            home,
            Map.of("HOME", home.toString(), "SCRIPT", Unpacked.HOME + "/completion/decant"),
            List.of("sh", "-c", "timeout 60 script -qc \"$0\" /dev/null <keys", interactive))
        .await()
        .succeeds();
    assertThat(Files.readAllLines(home.resolve("typed")))
        .containsExactlyInAnyOrderElementsOf(completions.values());
  }

  private Outcome decant(Object... args) throws IOException {
    List<Object> command = new ArrayList<>(List.of(BIN.resolve("decant")));
    command.addAll(List.of(args));
    Map<String, String> environment =
        Map.of("PATH", BIN.toString(), "JAVA_HOME", "", "HOME", home.toString());
    return new Program(home, environment, command).await();
  }
}
