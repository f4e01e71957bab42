package dev.decant.metastore;

import dev.decant.DecantException;
import dev.decant.UsageException;
import dev.decant.storage.PathNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Picks the partitions that a {@link Selection} means. */
record PartitionFilter(SparkSession spark, String table, List<FieldSchema> columns) {
  private static final String POSITION = "decant position";

  List<Partition> choose(List<Partition> all, Selection selection) {
    if (selection.isWholeTable()) {
      return all;
    }
    if (columns.isEmpty()) {
      throw new UsageException(
          table + " has no partitions, so it takes no --partition or --where.");
    }
    List<Partition> chosen = new ArrayList<>(all);
    selection
        .values()
        .forEach(
            (column, wanted) -> {
              int at = names().indexOf(column.toLowerCase(Locale.ROOT));
              if (at < 0) {
                throw new UsageException(
                    column + " is not a partition column. " + describeColumns());
              }
              for (String value : wanted) {
                if (all.stream().noneMatch(partition -> partition.values().get(at).equals(value))) {
                  throw new DecantException(
                      table + " has no partition with " + column + "=" + value + ".");
                }
              }
              chosen.removeIf(partition -> !wanted.contains(partition.values().get(at)));
            });
    List<Partition> result =
        selection.where() == null ? chosen : matching(chosen, selection.where());
    if (result.isEmpty()) {
      throw new DecantException("No partition of " + table + " matches.");
    }
    return result;
  }

  /** Spark judges the condition, on the columns' real types, so that hour 9 is before hour 10. */
  private List<Partition> matching(List<Partition> partitions, String condition) {
    StructType schema = new StructType().add(POSITION, DataTypes.IntegerType);
    List<String> typed = new ArrayList<>(List.of("`" + POSITION + "`"));
    for (FieldSchema column : columns) {
      schema = schema.add(column.getName(), DataTypes.StringType);
      String name = "`" + column.getName().replace("`", "``") + "`";
      String type = column.getType().contains("char") ? "string" : column.getType();
      typed.add(
          "try_cast(nullif(%s, '%s') AS %s) AS %1$s"
              .formatted(name, PathNames.NULL_PARTITION, type));
    }
    List<Row> rows = new ArrayList<>();
    for (Partition partition : partitions) {
      rows.add(
          RowFactory.create(
              Stream.concat(Stream.of(rows.size()), partition.values().stream()).toArray()));
    }
    Dataset<Row> values =
        spark.createDataFrame(rows, schema).selectExpr(typed.toArray(String[]::new));
    try {
      return values.where(condition).collectAsList().stream()
          .map(row -> partitions.get(row.getInt(0)))
          .toList();
    } catch (Exception e) { // Scala throws it without declaring it.
      if (e instanceof AnalysisException wrong) {
        throw new UsageException(
            "Cannot use --where: " + wrong.getSimpleMessage().strip() + "\n" + describeColumns());
      }
      throw e;
    }
  }

  private List<String> names() {
    return columns.stream().map(FieldSchema::getName).toList();
  }

  private String describeColumns() {
    return table + " is partitioned by " + String.join(", ", names()) + ".";
  }
}
