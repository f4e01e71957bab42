package dev.decant.metastore;

import dev.decant.DecantException;
import dev.decant.FailureKind;
import dev.decant.UsageException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.parser.ParseException;

/** An open Hive table of text files. Any thread may use it. */
public final class TextTable implements AutoCloseable {
  static final int OBJECTS_PER_CALL = 300;

  /** The table's input format before {@link #switchToLzo}. */
  private static final String FORMER_INPUT_FORMAT = "decant.former.input.format";

  private static final String SPARK_BUCKETS = "spark.sql.sources.schema.numBuckets";

  /**
   * What the table says for all its partitions.
   *
   * @param inputFormat what a partition gets when it is added, and again with each INSERT
   * @param keepsPlainFiles whether hadoop-lzo's input format reads files that are not LZO
   */
  public record Defaults(String inputFormat, boolean keepsPlainFiles) {}

  private final SparkSession spark;
  private final Connection connection;
  private final String database;
  private final String table;

  private TextTable(SparkSession spark, String database, String table) {
    this.spark = spark;
    this.database = database.toLowerCase(Locale.ROOT);
    this.table = table.toLowerCase(Locale.ROOT);
    this.connection = Connection.of(spark);
  }

  /** Opens the table of this SQL name, and refuses any but an ordinary Hive table of text. */
  public static TextTable open(SparkSession spark, String name) {
    Metastores.supportNewer(spark);
    TableIdentifier id;
    try {
      id = spark.sessionState().sqlParser().parseTableIdentifier(name);
    } catch (ParseException e) {
      throw new UsageException("'" + name + "' is not a table's name. Write it like logs.web.");
    }
    String database =
        id.database().isDefined() ? id.database().get() : spark.catalog().currentDatabase();
    if (!InsertOnlyTables.shownTo(
        () -> spark.sharedState().externalCatalog().tableExists(database, id.table()))) {
      throw new DecantException(
          FailureKind.NOT_FOUND, "There is no table " + database + "." + id.table() + ".");
    }
    TextTable table = new TextTable(spark, database, id.table());
    try {
      table.checkKind();
      return table;
    } catch (RuntimeException e) {
      table.connection.close();
      throw e;
    }
  }

  private void checkKind() {
    Table hive = fetch();
    String provider = hive.getParameters().getOrDefault("spark.sql.sources.provider", "hive");
    String format = String.valueOf(hive.getSd().getInputFormat());
    String reason = null;
    if (hive.getTableType().endsWith("VIEW")) {
      reason = "it is a view";
    } else if ("true".equalsIgnoreCase(hive.getParameters().get("transactional"))) {
      reason = "it is transactional, so only Hive may change its files";
    } else if (!provider.equalsIgnoreCase("hive")) {
      reason = "it is a Spark table (USING " + provider + "), not a Hive table of text";
    } else if (!InputFormats.isText(format)) {
      reason = "it is not a text table; its input format is " + format;
    }
    if (reason != null) {
      throw new DecantException("Cannot work on " + name() + ": " + reason + ".");
    }
  }

  public String name() {
    return database + "." + table;
  }

  /** Every partition, in the order of their names. */
  public List<Partition> partitions() {
    return partitions(connection, fetch());
  }

  static String nameOf(Table hive) {
    return hive.getDbName() + "." + hive.getTableName();
  }

  static List<Partition> partitions(Connection connection, Table hive) {
    if (hive.getPartitionKeys().isEmpty()) {
      return List.of(describe(hive, List.of(), hive.getSd(), hive.getParameters()));
    }
    List<String> names =
        connection.call(
            client -> client.listPartitionNames(hive.getDbName(), hive.getTableName(), (short) -1));
    List<Partition> partitions = new ArrayList<>();
    for (List<String> some : ListUtils.partition(names, OBJECTS_PER_CALL)) {
      for (var found :
          connection.call(
              client -> client.getPartitionsByNames(hive.getDbName(), hive.getTableName(), some))) {
        partitions.add(describe(hive, found.getValues(), found.getSd(), found.getParameters()));
      }
    }
    partitions.sort(Comparator.comparing(Partition::name));
    return partitions;
  }

  /** Those of {@code all} that the selection means. A partition that it names must be there. */
  public List<Partition> choose(List<Partition> all, Selection selection) {
    return new PartitionFilter(spark, name(), fetch().getPartitionKeys()).choose(all, selection);
  }

  /** Those of {@code some} that a selection means, which {@link #choose} has accepted. */
  public List<Partition> filter(List<Partition> some, Selection selection) {
    return new PartitionFilter(spark, name(), fetch().getPartitionKeys()).filter(some, selection);
  }

  public List<String> partitionColumns() {
    return columnsOf(fetch());
  }

  public Path location() {
    return new Path(fetch().getSd().getLocation());
  }

  /** The partitions that these folders would be, if they were added with these values. */
  public List<Partition> ifAdded(Map<Path, List<String>> folders) {
    Table hive = fetch();
    List<Partition> partitions = new ArrayList<>();
    folders.forEach(
        (folder, values) -> {
          StorageDescriptor storage = hive.getSd().deepCopy();
          storage.setLocation(folder.toString());
          partitions.add(describe(hive, values, storage, Map.of()));
        });
    return partitions;
  }

  /** The partition as the metastore has it now. */
  public Partition reload(Partition partition) {
    Table hive = fetch();
    if (partition.values().isEmpty()) {
      return describe(hive, List.of(), hive.getSd(), hive.getParameters());
    }
    var found = connection.call(client -> client.getPartition(database, table, partition.values()));
    return describe(hive, found.getValues(), found.getSd(), found.getParameters());
  }

  /**
   * Sets a partition's input format and edits its parameters, in one step. It refuses if the input
   * format has changed since the partition was loaded, as when another run has raised its fence.
   */
  public void alter(Partition partition, String inputFormat, Consumer<Map<String, String>> edit) {
    BiConsumer<StorageDescriptor, Map<String, String>> change =
        (storage, parameters) -> {
          edit.accept(parameters);
          if (!partition.inputFormat().equals(storage.getInputFormat())) {
            throw new DecantException(
                FailureKind.BUSY, "Its input format changed meanwhile. Run again.");
          }
          storage.setInputFormat(inputFormat);
        };
    if (partition.values().isEmpty()) {
      alterTable(hive -> change.accept(hive.getSd(), hive.getParameters()));
      return;
    }
    connection.call(
        client -> {
          var hive = client.getPartition(database, table, partition.values()).deepCopy();
          change.accept(hive.getSd(), hive.getParameters());
          client.alter_partition(database, table, hive, keepingStatistics());
          return hive;
        });
  }

  public Defaults defaults() {
    Table hive = fetch();
    return new Defaults(
        hive.getSd().getInputFormat(),
        "false".equalsIgnoreCase(hive.getParameters().get(InputFormats.IGNORE_NON_LZO)));
  }

  /**
   * Readers take this property from the table, not from the partition.
   *
   * @param guard runs just before the write, and stops it by throwing
   */
  public synchronized void keepPlainFiles(Runnable guard) {
    if (!defaults().keepsPlainFiles()) {
      alterTable(
          hive -> {
            hive.putToParameters(InputFormats.IGNORE_NON_LZO, "false");
            guard.run();
          });
    }
  }

  /** Gives a partitioned table the LZO input format. Its partitions keep theirs. */
  public void switchToLzo(Runnable guard) {
    alterTable(
        hive -> {
          if (hive.getSd().getInputFormat().equals(InputFormats.TEXT)) {
            hive.putToParameters(FORMER_INPUT_FORMAT, InputFormats.TEXT);
            hive.getSd().setInputFormat(InputFormats.LZO);
          }
          guard.run();
        });
  }

  /** Takes {@link #switchToLzo} back, unless a partition has that format or is being changed. */
  public void switchBackIfNoLzo() {
    if (!fetch().getParameters().containsKey(FORMER_INPUT_FORMAT) || mayHoldLzo()) {
      return;
    }
    alterTable(
        hive -> {
          String former = hive.getParameters().remove(FORMER_INPUT_FORMAT);
          if (former != null && hive.getSd().getInputFormat().equals(InputFormats.LZO)) {
            hive.getSd().setInputFormat(former);
          }
        });
    // No lease covers the whole table, so another run may have relied on the format meanwhile.
    if (mayHoldLzo()) {
      switchToLzo(() -> {});
    }
  }

  private boolean mayHoldLzo() {
    return partitions().stream()
        .anyMatch(partition -> partition.isFenced() || InputFormats.isLzo(partition.inputFormat()));
  }

  private void alterTable(Consumer<Table> edit) {
    connection.call(
        client -> {
          Table hive = client.getTable(database, table).deepCopy();
          edit.accept(hive);
          client.alter_table_with_environmentContext(database, table, hive, keepingStatistics());
          return hive;
        });
  }

  private static EnvironmentContext keepingStatistics() {
    return new EnvironmentContext(
        new HashMap<>(Map.of(StatsSetupConst.DO_NOT_UPDATE_STATS, "true")));
  }

  private Table fetch() {
    return connection.call(client -> client.getTable(database, table));
  }

  private static Partition describe(
      Table hive, List<String> values, StorageDescriptor storage, Map<String, String> parameters) {
    List<String> keys = columnsOf(hive);
    return new Partition(
        nameOf(hive) + (values.isEmpty() ? "" : "/" + FileUtils.makePartName(keys, values)),
        values,
        new Path(storage.getLocation()),
        String.valueOf(storage.getInputFormat()),
        parameters,
        LineProperties.of(hive, storage, parameters),
        hive.getParameters().containsKey(SPARK_BUCKETS)
            || Stream.of(hive.getSd(), storage)
                .anyMatch(each -> each.getNumBuckets() > 0 || each.getSortColsSize() > 0));
  }

  private static List<String> columnsOf(Table hive) {
    return hive.getPartitionKeys().stream().map(FieldSchema::getName).toList();
  }

  /** Also makes the session forget what it had cached about the table. */
  @Override
  public void close() {
    connection.close();
    spark
        .sessionState()
        .catalog()
        .refreshTable(new TableIdentifier(table, scala.Option.apply(database)));
  }
}
