package dev.decant.source.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.decant.Limits;
import dev.decant.testing.Outcome;
import dev.decant.testing.Program;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The readers on the oldest Spark, and at their limits in a heap of 1 GiB. */
class TextFilesIT {
  @TempDir Path dir;

  @Test
  void readsJsonAndATableWithHeadersOnSpark35() throws Exception {
    Files.createDirectories(dir.resolve("in/day=2024-01-31"));
    Files.writeString(
        dir.resolve("in/day=2024-01-31/a.jsonl"),
        "{\"at\":\"2024-01-31T01:02:03Z\",\"m\":{\"k\":[1.50]},\"s\":\"é\",\"i\":\"PT1S\",\"f\":0.1}\n");
    String schema =
        "at TIMESTAMP, m MAP<STRING,ARRAY<DECIMAL(3,1)>>, s VARCHAR(1), i INTERVAL DAY TO SECOND, f FLOAT, day DATE";
    Files.createDirectories(dir.resolve("t/d=1"));
    Files.writeString(dir.resolve("t/d=1/a"), "header\nrow\n");
    String script =
        """
    CREATE EXTERNAL TABLE t (line STRING) PARTITIONED BY (d INT) STORED AS TEXTFILE LOCATION '%s/t'
      TBLPROPERTIES ('skip.header.line.count' = '1');
    ALTER TABLE t ADD PARTITION (d = 1);
    SELECT line, input.* FROM t, input
    """
            .formatted(dir);
    Outcome outcome =
        Program.spark35(
            dir,
            List.of(),
            "sql",
            "-e",
            script,
            "--from=in",
            "--from-schema",
            schema,
            "--time-zone=UTC");
    assertThat(outcome.succeeds().out())
        .isEqualTo("row\t2024-01-31 01:02:03\t{\"k\":[1.5]}\té\tPT1S\t0.1\t2024-01-31\n");
  }

  @Tag("sweep")
  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl", "txt"})
  void readsALargeValue(String kind) throws Exception {
    String before = Map.of("csv", "v\n\"", "jsonl", "{\"v\":\"", "txt", "").get(kind);
    String after = Map.of("csv", "\"\n", "jsonl", "\"}\n", "txt", "\n").get(kind);
    // One character beyond Latin-1 doubles a string's memory.
    Path file = write("a." + kind, before + "北", "123456789,", 5_000_000, after);
    inSmallHeap(file).succeeds();
    assertThat(dir.resolve("out.tsv")).hasSize(50_000_004);
  }

  @Tag("sweep")
  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl"})
  void readsManyColumnsAndManyFiles(String kind) throws Exception {
    Path wide = Files.writeString(dir.resolve("a." + kind), table(kind, 2000, 7));
    inSmallHeap(wide).succeeds();
    assertThat(dir.resolve("out.tsv")).hasContent("7\t".repeat(1999) + "7");

    Path many = Files.createDirectory(dir.resolve("many"));
    for (int i = 10_000; i < 20_000; i++) {
      Files.writeString(many.resolve(i + "." + kind), table(kind, 1, i));
    }
    inSmallHeap(kind.equals("csv") ? many : many.resolve("*")).succeeds();
    assertThat(Files.readAllLines(dir.resolve("out.tsv")))
        .isEqualTo(IntStream.range(10_000, 20_000).mapToObj(String::valueOf).toList());
  }

  @Tag("sweep")
  @Test
  void refusesAQuoteLeftOpenInALargeFile() throws Exception {
    inSmallHeap(write("a.csv", "a,b\n1,2\n3,\"北\n", "12345,789\n", 20_000_000, ""))
        .fails(1, "line 3", "quote left open");
  }

  @Tag("sweep")
  @Test
  void refusesWhatHasRunAway() throws Exception {
    inSmallHeap(write("a.csv", "", "a,b,c,d,e,", 6_000_000, ""))
        .fails(1, "line 1", Limits.COLUMNS + " fields");
    inSmallHeap(write("a.txt", "a\n", "0123456789", 110_000_000, "")).fails(1, "line 2", "limit");
  }

  private static String table(String kind, int columns, int value) {
    boolean csv = kind.equals("csv");
    String names =
        IntStream.range(0, columns)
            .mapToObj(i -> csv ? "c" + i : "\"c" + i + "\":" + value)
            .collect(Collectors.joining(","));
    return csv ? names + "\n" + (value + ",").repeat(columns - 1) + value : "{" + names + "}";
  }

  private Path write(String name, String before, String repeated, int times, String after)
      throws IOException {
    try (Writer out = Files.newBufferedWriter(dir.resolve(name))) {
      out.write(before);
      String chunk = repeated.repeat(1000);
      for (int i = 0; i < times / 1000; i++) {
        out.write(chunk);
      }
      out.write(after);
    }
    return dir.resolve(name);
  }

  private Outcome inSmallHeap(Path from) throws IOException {
    Map<String, String> heap = Map.of("DECANT_JAVA_OPTS", "-Xmx1g " + Program.QUICK_JVM);
    return Program.decant(
            dir, heap, "export", "--from", from, "--to=out.tsv", "--overwrite", "--warehouse=w")
        .await();
  }
}
