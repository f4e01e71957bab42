package dev.decant.metastore;

import static dev.decant.testing.TestHive.HIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.decant.cli.Main;
import dev.decant.testing.Outcome;
import dev.decant.testing.OwnSession;
import dev.decant.testing.Program;
import dev.decant.testing.SiteFile;
import dev.decant.testing.SparkHome;
import dev.decant.testing.Temp;
import dev.decant.testing.TestSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a new Spark finds its metastore, and with which client. */
class MetastoreSettingsIT {
  @TempDir Path cwd;

  @Test
  void aMissingTableTellsOfTheEmbeddedMetastore() throws Exception {
    Path empty = Files.createDirectory(cwd.resolve("empty"));
    Program.decant(
            cwd,
            Map.of("HIVE_CONF_DIR", empty.toString()),
            "sql",
            "--table=sales.orders",
            "--warehouse=w")
        .await()
        .fails(
            1,
            "embedded metastore in " + cwd.resolve("w"),
            "no hive-site.xml was found in",
            empty.toString());
  }

  /** It names no table, so nothing else in its JVM opens the metastore. */
  @Test
  void expireOpensAnEmbeddedMetastoreThatIsNewOrHasTheTable() throws Exception {
    String query = "SELECT 7 id, id AS day FROM range(3)";
    embedded("w", "avro", "-e", query, "--to=out", "--partition-by=day", "--register=t");

    assertThat(embedded("new", "expire", "out", "--where=day = 0").err())
        .contains("This metastore has no table over the output", "Removed 1 partition");
    assertThat(embedded("w", "expire", "out", "--where=day < 2").err())
        .contains("Dropped 2 partitions from table default.t", "Removed 1 partition");
  }

  @Test
  void anEmbeddedMetastoreThatAnotherProcessHasOpenIsBusy() throws Exception {
    // It tells Derby where to log.
    TestSpark.session();
    String url = "jdbc:derby:" + cwd.resolve("w/metastore") + ";create=true";
    try (Connection other = DriverManager.getConnection(url)) {
      Outcome outcome =
          Program.decant(
                  cwd,
                  Map.of(),
                  "sql",
                  "--table=t",
                  "--warehouse=w",
                  "--json",
                  "--conf=spark.hadoop.hive.hmshandler.retry.attempts=1")
              .await();
      assertThat(outcome.fails(1, "another process has it open").out())
          .contains("\"kind\":\"busy\"");
      assertThat(other.isValid(1)).isTrue();
    }
  }

  private Outcome embedded(String warehouse, Object... args) throws Exception {
    return Program.decant(cwd, Map.of(), ArrayUtils.add(args, "--warehouse=" + warehouse))
        .await()
        .succeeds();
  }

  @Test
  @Tag("sweep")
  void sparkSubmitFindsHivesOwnFolder() throws Exception {
    HIVE.sql(
        "CREATE EXTERNAL TABLE settings_found (a INT)", "INSERT INTO settings_found VALUES (7)");
    SiteFile.write(
        cwd.resolve("hive-site.xml"), Map.of("metastore.thrift.uris", HIVE.metastoreUri()));
    Outcome read =
        SparkHome.oldest()
            .with("HIVE_CONF_DIR", cwd)
            .submit(
                Temp.folder("cwd"),
                List.of("--class=" + Main.class.getName()),
                "sql",
                "--table=settings_found");
    assertThat(read.succeeds().lines()).containsExactly("7");
  }

  @Test
  @Tag("sweep")
  void everyCommandWorksWhereSparkHasHive4sOwnClient() throws Exception {
    Path jars = Program.ROOT.resolve("hive4/target/jars");
    List<String> options =
        List.of(
            "--conf=spark.hadoop.hive.metastore.uris=" + HIVE.metastoreUri(),
            "--conf=spark.sql.hive.metastore.version=4.1.0",
            "--conf=spark.sql.hive.metastore.jars=path",
            "--conf=spark.sql.hive.metastore.jars.path=file:"
                + jars
                + "/hive-exec-4.1.0.jar,file:"
                + jars
                + "/*");
    EveryCommand day = new EveryCommand("settings_version", cwd.toString());
    Outcome all = OwnSession.submit(SparkHome.newest(), cwd, options, day.commands());
    assertThat(EveryCommand.rowsIn(all.succeeds().out())).isEqualTo(EveryCommand.ROWS);
  }
}
