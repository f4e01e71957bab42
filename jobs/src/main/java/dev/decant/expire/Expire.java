package dev.decant.expire;

import dev.decant.DecantException;
import dev.decant.FailureKind;
import dev.decant.Progress;
import dev.decant.Reasons;
import dev.decant.manifest.Manifest;
import dev.decant.manifest.OutputFile;
import dev.decant.manifest.OutputPartition;
import dev.decant.metastore.ExternalTables;
import dev.decant.metastore.PartitionCondition;
import dev.decant.publish.Overwrite;
import dev.decant.publish.Publication;
import dev.decant.publish.TargetRules;
import dev.decant.source.GuardedSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Removes partitions from an output, its manifest and the Hive tables over it. Each option returns
 * a new job, and the caller's session is not changed.
 */
public final class Expire {
  /** Outputs that Hive can read have this attachment. */
  private static final String DDL = "_table.sql";

  private final String path;
  private final String condition;
  private final boolean dryRun;

  private Expire(String path, String condition, boolean dryRun) {
    this.path = path;
    this.condition = condition;
    this.dryRun = dryRun;
  }

  /**
   * The partitions of the output at {@code path} that meet an SQL condition on its partition
   * columns.
   */
  public static Expire of(String path, String condition) {
    return new Expire(path, condition, false);
  }

  /** Only tells what would be removed. */
  public Expire dryRun() {
    return new Expire(path, condition, true);
  }

  public Expired run(SparkSession caller, Progress progress) throws IOException {
    // In that session a value that can't be cast is an error, and doesn't silently meet no
    // condition.
    GuardedSession session = new GuardedSession(caller);
    progress.update("Expiring", 0, 0);
    try {
      return runIn(session.spark());
    } finally {
      session.release();
    }
  }

  private Expired runIn(SparkSession spark) throws IOException {
    Configuration conf = spark.sessionState().newHadoopConf();
    TargetRules rules = TargetRules.of(path, false, Overwrite.PARTITIONS, conf);
    // A wrong path must not get so far as to have a lease, and its parents, created.
    if (!rules.mayBeOutput()) {
      throw noOutput(rules.target());
    }
    try (Publication publication =
        dryRun ? null : Publication.begin(path, false, Overwrite.PARTITIONS, conf)) {
      Manifest output =
          checked(publication == null ? rules.peek() : publication.before(), rules.target());
      boolean forHive =
          output.attachments().stream().anyMatch(file -> file.path().equals(DDL))
              && spark.conf().get("spark.sql.catalogImplementation").equals("hive");
      // The search takes long in a large metastore, so other runs needn't wait for it.
      try (ExternalTables tables = forHive ? ExternalTables.over(rules.target(), spark) : null) {
        return expire(
            rules,
            publication == null ? output : checked(publication.lockAndRead(), rules.target()),
            tables,
            publication,
            spark);
      }
    }
  }

  private static Manifest checked(@Nullable Manifest output, Path target) {
    if (output == null) {
      throw noOutput(target);
    }
    if (output.layout().partitionColumns().isEmpty()) {
      throw new DecantException(
          "Cannot expire partitions of " + target + ": it was written without --partition-by.");
    }
    return output;
  }

  private Expired expire(
      TargetRules rules,
      Manifest output,
      @Nullable ExternalTables external,
      @Nullable Publication publication,
      SparkSession spark)
      throws IOException {
    String target = rules.target().toString();
    // Folders name a timestamp by the clock of the zone that it was written in.
    spark.conf().set("spark.sql.session.timeZone", output.layout().timeZone());
    PartitionCondition where =
        new PartitionCondition(spark, target, output.layout().partitionColumns(), condition);
    where.checkNamesAColumn();
    List<OutputPartition> all = OutputPartition.of(output.files());
    List<OutputPartition> expired = where.matching(all, OutputPartition::values);
    Set<String> folders = expired.stream().map(OutputPartition::folder).collect(Collectors.toSet());
    rules.checkRemovable(folders);

    // Tables go first: a partition without its folder would read as empty, or fail a query.
    Map<String, Long> tables = new TreeMap<>();
    List<String> notes = new ArrayList<>();
    if (external != null) {
      for (ExternalTables.Entry entry : toDrop(external.partitions(), output, folders, where)) {
        if (publication != null) {
          publication.lease().renew();
          external.drop(entry);
        }
        tables.merge(entry.tableName(), 1L, Long::sum);
      }
      if (external.isEmpty() && !folders.isEmpty()) {
        notes.add(
            "This metastore has no table over the output. If another has, run the same command with that one.");
      }
    }
    if (publication != null && !folders.isEmpty()) {
      remove(output, folders, publication, tables.keySet());
    }
    return new Expired(
        target,
        expired.stream()
            .map(each -> new Expired.Partition(each.name(), each.rows(), each.bytes()))
            .toList(),
        all.size() - expired.size(),
        tables,
        notes,
        dryRun);
  }

  /**
   * The partitions that read an expired folder. Also those that meet the condition and whose folder
   * left the output earlier, as when it was expired without this metastore.
   */
  private static List<ExternalTables.Entry> toDrop(
      List<ExternalTables.Entry> entries,
      Manifest output,
      Set<String> expired,
      PartitionCondition where) {
    Set<String> listed =
        output.files().stream().map(OutputFile::folder).collect(Collectors.toSet());
    List<ExternalTables.Entry> dropped = new ArrayList<>();
    List<ExternalTables.Entry> dangling = new ArrayList<>();
    for (ExternalTables.Entry entry : entries) {
      if (expired.contains(entry.folder())) {
        dropped.add(entry);
      } else if (!listed.contains(entry.folder())
          && entry.values().size() == where.columns().size()) {
        dangling.add(entry);
      }
    }
    dropped.addAll(where.matching(dangling, ExternalTables.Entry::values));
    return dropped;
  }

  private static void remove(
      Manifest output, Set<String> folders, Publication publication, Set<String> changedTables)
      throws IOException {
    try {
      publication.remove(output, folders);
    } catch (IOException | DecantException e) {
      publication.explain(e);
      if (changedTables.isEmpty()) {
        throw e;
      }
      throw new DecantException(
          "The partitions are dropped from %s, but their files are still in %s: %s\nRun the command again to remove them."
              .formatted(String.join(", ", changedTables), publication.target(), Reasons.of(e)),
          e);
    }
  }

  private static DecantException noOutput(Path target) {
    return new DecantException(
        FailureKind.NOT_FOUND,
        "Cannot expire partitions of %s: it is not a folder with a manifest. Name the folder that --to named."
            .formatted(target));
  }
}
