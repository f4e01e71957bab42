package dev.decant.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.decant.testing.Outcome;
import dev.decant.testing.TestHdfs;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that cross between executors, which fetch a shuffle's blocks in any order. */
@ExtendWith(Cluster.Shared.class)
class ShufflesIT {
  private static final int ROWS = 20_000;
  private static final String IDS = "range(0, " + ROWS + ", 1, 8)";
  private static final String SORTED = "SELECT id FROM " + IDS + " ORDER BY md5(string(id))";
  private static final List<String> IN_ORDER =
      IntStream.range(0, ROWS)
          .mapToObj(String::valueOf)
          .sorted(Comparator.comparing(DigestUtils::md5Hex))
          .toList();

  /**
   * As in Spark 3.5, which has neither a sort after a limit's shuffle nor a shuffle's checksums.
   */
  private static final String OLD_SPARK =
      "SET spark.sql.orderingAwareLimitOffset=false;"
          + "SET spark.sql.shuffle.orderIndependentChecksum.enabled=false;"
          + "SET spark.sql.shuffle.orderIndependentChecksum.enableFullRetryOnMismatch=false;";

  private final Cluster cluster;

  ShufflesIT(Cluster cluster) {
    this.cluster = cluster;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {} OFFSET 7000                                                      | 7000 | 20000
          {} LIMIT 9000                                                       | 0    | 9000
          {} LIMIT 9000 OFFSET 7000                                           | 7000 | 16000
          {} LIMIT 2147483647                                                 | 0    | 20000
          SELECT id + 0 FROM ({} OFFSET 7000) WHERE id >= 0                   | 7000 | 20000
          SELECT * FROM ({} OFFSET 7000) LIMIT 9000                           | 7000 | 16000
          SELECT explode(array(id)) FROM ({}) LIMIT 9000                      | 0    | 9000
          SET spark.sql.execution.topKSortFallbackThreshold=9; {} LIMIT 9000  | 0    | 9000
          SET spark.sql.adaptive.enabled=false; {} OFFSET 7000                | 7000 | 20000
          CACHE TABLE a AS {}; {} LIMIT 9000                                  | 0    | 9000
          """)
  void limitAndOffsetTakeTheRightRowsInOrder(String query, int from, int to) throws Exception {
    String script =
        OLD_SPARK
            + "SET spark.sql.adaptive.coalescePartitions.enabled=false; CLEAR CACHE;"
            + query.replace("{}", SORTED);
    Job.assertSame(export(step -> true, script).succeeds().lines(), IN_ORDER.subList(from, to));
  }

  @Test
  void aRoundRobinShuffleThatIsMadeAgainGivesEachRowOnce() throws Exception {
    String query =
        "SELECT /*+ REPARTITION(6) */ id FROM (SELECT id FROM " + IDS + " GROUP BY id % 97, id)";
    assertEachRowOnce(losingAnExecutor(OLD_SPARK + query));
  }

  @Test
  void aRandomShuffleThatIsMadeAgainIsRefused() throws Exception {
    String dice = "SELECT id, reflect('java.lang.Math', 'random') dice FROM " + IDS;
    String query = "SELECT id FROM (SELECT /*+ REPARTITION(6, dice) */ * FROM (" + dice + "))";
    assertThat(losingAnExecutor(OLD_SPARK + query).fails(1, "random values", "Run it again").out())
        .isEmpty();
    assertThat(losingAnExecutor(query).fails(1, "indeterminate output").out()).isEmpty();
  }

  @Test
  void randomValuesThatSteerNoShuffleSurviveALostExecutor() throws Exception {
    String query = "SELECT id, uuid() FROM (SELECT /*+ REPARTITION(6, id) */ id FROM " + IDS + ")";
    assertEachRowOnce(losingAnExecutor(OLD_SPARK + query));
  }

  /** Kills it when some tasks have read its part of the shuffle, and others have yet to. */
  private Outcome losingAnExecutor(String script) throws Exception {
    cluster.awaitExecutors();
    AtomicReference<Step> killed = new AtomicReference<>();
    Outcome outcome =
        export(
            step -> {
              if (step.is(Step.Action.CREATE, 3) && killed.compareAndSet(null, step)) {
                step.kill();
              }
              return true;
            },
            script);
    assertThat(killed.get()).isNotNull();
    return outcome;
  }

  private static void assertEachRowOnce(Outcome outcome) {
    List<String> ids =
        outcome.succeeds().lines().stream().map(line -> line.split("\t", -1)[0]).sorted().toList();
    Job.assertSame(ids, IN_ORDER.stream().sorted().toList());
  }

  private Outcome export(Director.Script faults, String script) throws Exception {
    var scratch = TestHdfs.folder();
    TestHdfs.fs().setOwner(scratch, Cluster.USER, null);
    return cluster.run(
        faults,
        "export",
        "-e",
        script,
        "--to",
        "-",
        "--conf",
        "spark.decant.scratch.dir=" + scratch);
  }
}
