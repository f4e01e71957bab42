package dev.decant.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.decant.manifest.Checksum;
import dev.decant.publish.Lease;
import dev.decant.storage.PathNames;
import dev.decant.testing.Cli;
import dev.decant.testing.Outcome;
import dev.decant.testing.TestHdfs;
import dev.decant.testing.TestSpark;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** One command of four tasks, in a folder of its own on HDFS that holds the old data. */
final class Job {
  enum Kind {
    EXPORT,
    EXPORT_SINGLE,
    /** Keeps one partition, replaces one, and adds one. */
    AVRO,
    AVRO_FOLDER,
    COMPRESS,
    /** One task, and so the fewest steps. */
    COMPRESS_ONE_FILE,
    COMPRESS_COPY;

    boolean compresses() {
      return inPlace() || this == COMPRESS_COPY;
    }

    boolean inPlace() {
      return this == COMPRESS || this == COMPRESS_ONE_FILE;
    }

    String command() {
      return this == AVRO || this == AVRO_FOLDER ? "avro" : compresses() ? "compress" : "export";
    }
  }

  static final int TASKS = 4;

  private static final int TASK_ROWS = 5_000;
  private static final int ROWS = TASKS * TASK_ROWS;
  private static final String COLUMNS = "id, md5(string(id)) AS hash";

  final Kind kind;
  final DistributedFileSystem fs = TestHdfs.fs();
  final Path home = TestHdfs.folder();

  /** The file or folder that the command replaces or changes. */
  final Path target;

  private final String table = home.getName().replace('-', '_');
  private final Map<String, String> old;

  Job(Kind kind, Cluster cluster) throws Exception {
    this.kind = kind;
    target =
        new Path(
            home,
            switch (kind) {
              case EXPORT_SINGLE -> "out.tsv";
              case COMPRESS, COMPRESS_ONE_FILE -> "day=1";
              default -> "out";
            });
    fs.setOwner(home, Cluster.USER, null);
    if (kind.compresses()) {
      writeText();
    } else {
      // Its ids are negative, so no new row can pass for an old one.
      cluster.run(command("-2, 0, 1, 1", "id + 2")).succeeds();
    }
    old = contents();
  }

  Object[] command() {
    return switch (kind) {
      case COMPRESS, COMPRESS_ONE_FILE ->
          new Object[] {"compress", "--table", table, "--codec", "gzip"};
      case COMPRESS_COPY -> new Object[] {"compress", text(), "--to", target, "--codec", "gzip"};
      default -> command("0, %s, 1, %s".formatted(ROWS, TASKS), "1 + id DIV " + ROWS / 2);
    };
  }

  /** A run of export or avro that takes the lease, and so recovers, but writes nothing. */
  Object[] refusedCommand() {
    return new Object[] {kind.command(), "-e", "SELECT 1", "--to", target};
  }

  /** The folder of the files that are compressed. */
  Path text() {
    return new Path(home, "day=1");
  }

  /** Every file is as it was before the command, and there is no other. */
  void assertOld() throws IOException {
    assertThat(contents()).isEqualTo(old);
    if (kind.inPlace()) {
      assertQueryIsExact(query());
    }
  }

  boolean isOld() throws IOException {
    return contents().equals(old);
  }

  /** The target holds exactly the new rows, in order, and no run has left anything. */
  void assertNew() throws IOException {
    List<String> rows = new ArrayList<>();
    for (FileStatus file : tree(target)) {
      if (file.isFile() && PathNames.isVisible(file.getPath().getName())) {
        rows.addAll(read(file.getPath()));
      }
    }
    assertSame(
        rows,
        rows(kind == Kind.AVRO ? -2 : 0, ROWS).stream()
            .filter(row -> !row.startsWith("-1\t"))
            .toList());
    assertThat(contents().keySet()).noneMatch(path -> path.contains(".decant-"));
    if (kind.inPlace()) {
      assertQueryIsExact(query());
    } else if (!kind.compresses()) {
      Cli.withoutSpark("verify", target).succeeds();
    }
  }

  /** Reads the compressed table, in another Spark than the command's. */
  Outcome query() {
    TestSpark.sql("REFRESH TABLE " + table);
    return Cli.decant("sql", "-e", "SELECT id, hash FROM " + table + " ORDER BY id");
  }

  static void assertQueryIsExact(Outcome query) {
    assertSame(query.succeeds().lines(), rows(0, ROWS));
  }

  /** Makes it seem that the runs which have work folders here fell silent long ago. */
  void letLeasesLapse() throws IOException {
    long past = System.currentTimeMillis() - 2 * Lease.LAPSE.toMillis();
    for (FileStatus entry : tree(home)) {
      if (entry.getPath().getName().matches("\\.decant-.*|alive")) {
        fs.setTimes(entry.getPath(), past, -1);
      }
    }
  }

  /** The path, and all files and folders under it, in name order. */
  List<FileStatus> tree(Path path) throws IOException {
    List<FileStatus> all = new ArrayList<>(List.of(fs.getFileStatus(path)));
    if (all.get(0).isDirectory()) {
      for (FileStatus entry : fs.listStatus(path)) {
        all.addAll(tree(entry.getPath()));
      }
    }
    return all;
  }

  /** Tells the first difference only, since the lists are long. */
  static void assertSame(List<String> actual, List<String> expected) {
    assertThat(actual.size()).as("rows").isEqualTo(expected.size());
    int first = Arrays.mismatch(actual.toArray(), expected.toArray());
    if (first >= 0) {
      assertThat(actual.get(first)).as("row %s", first).isEqualTo(expected.get(first));
    }
  }

  private Object[] command(String range, String day) {
    if (kind == Kind.AVRO) {
      String query = "SELECT %s, int(%s) AS day FROM range(%s)".formatted(COLUMNS, day, range);
      return new Object[] {
        "avro", "-e", query, "--to", target, "--partition-by=day", "--overwrite-partitions"
      };
    }
    String query = "SELECT %s FROM range(%s)".formatted(COLUMNS, range);
    return new Object[] {kind.command(), "-e", query, "--to", target, "--overwrite"};
  }

  private void writeText() throws IOException {
    int each = kind == Kind.COMPRESS_ONE_FILE ? ROWS : TASK_ROWS;
    for (int task = 0; task < ROWS / each; task++) {
      Path file = new Path(text(), "log-" + task);
      try (OutputStream out = fs.create(file)) {
        out.write((String.join("\n", rows(task * each, (task + 1) * each)) + "\n").getBytes(UTF_8));
      }
      fs.setOwner(file, Cluster.USER, null);
    }
    fs.setOwner(text(), Cluster.USER, null);
    if (kind.inPlace()) {
      TestSpark.sql(
          ("CREATE EXTERNAL TABLE %s (id INT, hash STRING) PARTITIONED BY (day INT) ROW FORMAT DELIMITED"
                  + " FIELDS TERMINATED BY '\\t' STORED AS TEXTFILE LOCATION '%s'")
              .formatted(table, home),
          "ALTER TABLE " + table + " ADD PARTITION (day=1)");
    }
  }

  private static List<String> rows(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(id -> id + "\t" + DigestUtils.md5Hex("" + id))
        .toList();
  }

  private List<String> read(Path file) throws IOException {
    try (InputStream in = fs.open(file)) {
      if (!kind.command().equals("avro")) {
        InputStream text = kind.compresses() ? new GZIPInputStream(in) : in;
        return new String(text.readAllBytes(), UTF_8).lines().toList();
      }
      List<String> rows = new ArrayList<>();
      new DataFileStream<GenericRecord>(in, new GenericDatumReader<>())
          .forEach(row -> rows.add(row.get("id") + "\t" + row.get("hash")));
      return rows;
    }
  }

  /** The checksum of each file, by its path; folders have none. */
  private Map<String, String> contents() throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (FileStatus entry : tree(home)) {
      String path = entry.getPath().toUri().getPath();
      if (entry.isDirectory() || path.contains(".decant-")) {
        contents.put(path, "");
      } else {
        try (InputStream in = fs.open(entry.getPath())) {
          contents.put(path, Checksum.of(in.readAllBytes()));
        }
      }
    }
    return contents;
  }
}
