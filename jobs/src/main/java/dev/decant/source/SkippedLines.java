package dev.decant.source;

import dev.decant.DecantException;
import dev.decant.metastore.InputFormats;
import dev.decant.spark.Scala;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import scala.Option;
import scala.Product;

/** Hides the header and footer lines of a text table, as Hive does and Spark does not. */
final class SkippedLines {
  private static final String PLAIN = SkippingInputFormat.Plain.class.getName();
  private static final String LZO = SkippingInputFormat.Lzo.class.getName();

  /** Hive's own bound, {@code hive.file.max.footer}. */
  private static final int MAX_FOOTER = 100;

  private SkippedLines() {}

  static boolean areSet(CatalogTable table) {
    return Stream.of(SkippingInputFormat.HEADER, SkippingInputFormat.FOOTER)
        .anyMatch(name -> !count(table, name).matches("0+"));
  }

  /** The plan with each such table read through {@link SkippingInputFormat}. */
  static LogicalPlan hide(
      LogicalPlan plan, Function<HiveTableRelation, List<CatalogTablePartition>> partitions) {
    if (!(plan instanceof HiveTableRelation relation)) {
      return plan.mapChildren(child -> hide(child, partitions));
    }
    CatalogTable table = relation.tableMeta();
    if (!areSet(table) || table.storage().inputFormat().exists(List.of(PLAIN, LZO)::contains)) {
      return plan;
    }
    if (!count(table, SkippingInputFormat.HEADER).matches("\\d{1,9}")
        || !count(table, SkippingInputFormat.FOOTER).matches("\\d{1,9}")
        || Integer.parseInt(count(table, SkippingInputFormat.FOOTER)) > MAX_FOOTER) {
      throw refusal(table, "Hive would not take their values");
    }
    LogicalPlan hidden = with(relation, 0, with(table, 2, skipping(table, table.storage())));
    if (!relation.isPartitioned()) {
      return hidden;
    }
    List<CatalogTablePartition> read =
        partitions.apply(relation).stream()
            .map(partition -> with(partition, 1, skipping(table, partition.storage())))
            .toList();
    // A scan that is handed its partitions takes any filter on them as done. This coalesce joins
    // nothing, and keeps the filters above the scan.
    return new Repartition(
        Integer.MAX_VALUE, false, with(hidden, 4, Option.apply(Scala.seq(read))));
  }

  static DecantException refusal(CatalogTable table, String reason) {
    return new DecantException(
        "Cannot read table %s: it sets %s or %s, and %s. Read its files with --from."
            .formatted(
                TableRules.name(table),
                SkippingInputFormat.HEADER,
                SkippingInputFormat.FOOTER,
                reason));
  }

  private static CatalogStorageFormat skipping(CatalogTable table, CatalogStorageFormat storage) {
    String format = storage.inputFormat().isEmpty() ? "" : storage.inputFormat().get();
    if (format.equals(InputFormats.TEXT) || InputFormats.isLzo(format)) {
      return with(storage, 1, Option.apply(InputFormats.isLzo(format) ? LZO : PLAIN));
    }
    throw refusal(table, "its input format " + format + " is not that of text");
  }

  private static String count(CatalogTable table, String name) {
    Map<String, String> properties = TableRules.properties(table);
    return properties.getOrDefault(name, "0").strip();
  }

  /** A case class with one field changed. Its {@code copy} differs between versions of Spark. */
  @SuppressWarnings("unchecked")
  private static <T extends Product> T with(T original, int field, Object value) {
    Object[] fields =
        IntStream.range(0, original.productArity()).mapToObj(original::productElement).toArray();
    fields[field] = value;
    return (T) Scala.call(original, "copy", fields);
  }
}
